extends "res://ui/view.gd"
## What the player's body needs or is doing: being downed, bleeding, a bandage, a revive, stamina and breath.

const BAR := Vector2(220.0, 8.0)
## A revive is offered within this distance of a downed teammate.
const REVIVE_M: float = 1.5
const BREATH_COLOR := Color(0.5, 0.8, 1.0)
const STAMINA_COLOR := Color(1.0, 1.0, 1.0, 0.6)

@onready var _title: Label = %Title
@onready var _hint: Label = %Hint


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	visible = player.alive and not is_over()
	if not visible:
		return
	var lines: Array = _describe(player)
	_title.text = lines[0]
	_hint.text = lines[1]
	queue_redraw()


func _draw() -> void:
	var player: NetLocalPlayer = client.local_player
	var reviver: NetPlayer = _find_reviver()
	var progress: float = Mechanics.number(client, reviver if reviver != null else player, &"downed.progress")
	progress = maxf(progress, Mechanics.number(client, player, &"bleeding.progress"))
	if progress > 0.0:
		_draw_bar(size.y * 0.76, progress, Color.WHITE)
	if player.breath < 1.0:
		_draw_bar(size.y - 44.0, player.breath, BREATH_COLOR)
	var fatigue: float = Mechanics.number(client, player, &"stamina.fatigue")
	if fatigue > 0.01:
		_draw_bar(size.y - 28.0, 1.0 - fatigue, FAILURE_COLOR if Mechanics.flag(client, player, &"stamina.winded") else STAMINA_COLOR)


func _draw_bar(y: float, share: float, color: Color) -> void:
	var corner := Vector2((size.x - BAR.x) / 2.0, y)
	draw_rect(Rect2(corner, BAR).grow(2.0), Color(0.0, 0.0, 0.0, 0.5))
	draw_rect(Rect2(corner, BAR * Vector2(share, 1.0)), color)


# Returns a title and a hint.
func _describe(player: NetLocalPlayer) -> Array:
	if Mechanics.is_downed(client, player):
		var reviver: NetPlayer = _find_reviver()
		if reviver != null:
			return ["You are down", "%s is reviving you" % reviver.player_name]
		var seconds: int = ceili(Mechanics.number(client, player, &"downed.time_left"))
		return ["You are down", "A teammate can revive you for %d s. Hold [%s] to give up" % [seconds, Actions.describe(&"salient_jump")]]
	var patient: NetPlayer = _find_patient(player)
	if patient != null and Mechanics.number(client, player, &"downed.progress") > 0.0:
		return ["", "Reviving " + patient.player_name]
	if patient != null and Mechanics.flag(client, player, &"downed.can_revive"):
		return ["", "Hold [%s] to revive %s" % [Actions.describe(&"salient_revive"), patient.player_name]]
	if Mechanics.number(client, player, &"bleeding.progress") > 0.0:
		return ["", "Bandaging"]
	if Mechanics.flag(client, player, &"bleeding.is_bleeding"):
		var has_bandage: bool = Mechanics.number(client, player, &"bleeding.bandages") > 0.0
		return ["Bleeding", "Hold [%s] to bandage" % Actions.describe(&"salient_bandage") if has_bandage else "You have no bandage left"]
	return ["", ""]


func _find_patient(player: NetLocalPlayer) -> NetPlayer:
	for other: NetPlayer in client.get_players():
		if other.in_view and other.position.distance_to(player.position) <= REVIVE_M and other.is_teammate(player):
			if Mechanics.is_downed(client, other):
				return other
	return null


func _find_reviver() -> NetPlayer:
	var player: NetLocalPlayer = client.local_player
	if not Mechanics.is_downed(client, player):
		return null
	for other: NetPlayer in client.get_players():
		if other.in_view and other.is_teammate(player) and other.get_field(&"downed.patient", 0) == player.id:
			return other
	return null
