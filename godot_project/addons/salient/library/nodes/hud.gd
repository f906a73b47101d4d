extends CanvasLayer
## What the default HUD shows of the library's mechanics. It stays empty in a game that has none of them.

const Actions := preload("../../client/actions.gd")
const Caption := preload("../../placeholders/caption.gd")

## Laying out text is slow, so it is not done in every frame.
const REFRESH_S: float = 0.05
const DOWNED_TINT := Color(0.35, 0.0, 0.0, 0.45)
## How dark the picture is under full suppression.
const SUPPRESSED_ALPHA: float = 0.55

var _client: NetClient
var _tint := ColorRect.new()
var _advice := Caption.new(HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_BOTTOM, 22)
var _wait: float = 0.0


func _init(client: NetClient) -> void:
	_client = client
	layer = 0
	_tint.set_anchors_preset(Control.PRESET_FULL_RECT)
	_tint.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_tint.hide()
	add_child(_tint)
	add_child(_advice)


func _ready() -> void:
	if &"ping.pinged" in _client.declaration.get_events() and get_tree().get_first_node_in_group(SalientPingMarkers._GROUP) == null:
		add_child(SalientPingMarkers.new())


func update(delta: float) -> void:
	_wait -= delta
	if _wait > 0.0:
		return
	_wait = REFRESH_S
	var alive: bool = _client.local_player.alive
	_tint.color = DOWNED_TINT if _number(&"downed.is_downed") else Color(Color.BLACK, SUPPRESSED_ALPHA * _number(&"suppression.amount"))
	_tint.visible = alive and _tint.color.a > 0.0
	_advice.text = _advise() if alive else ""


# Returns one of the local player's variables, or 0 if the game lacks it.
func _number(field: StringName) -> float:
	if field not in _client.declaration.get_player_fields():
		return 0.0
	return type_convert(_client.local_player.get_field(field, 0), TYPE_FLOAT)


func _percent(field: StringName) -> int:
	return roundi(100.0 * _number(field))


func _advise() -> String:
	if _number(&"downed.is_downed"):
		if _number(&"downed.progress"):
			return "Giving up: %d%%" % _percent(&"downed.progress")
		return "You are down for %d s. Hold %s to give up" % [ceili(_number(&"downed.time_left")), Actions.describe(&"salient_jump")]
	if _number(&"downed.progress"):
		return "Reviving: %d%%" % _percent(&"downed.progress")
	if _number(&"downed.can_revive") and _client.get_players().any(_is_patient):
		return "Hold %s to revive" % Actions.describe(&"salient_revive")
	if _number(&"bleeding.progress"):
		return "Bandaging: %d%%" % _percent(&"bleeding.progress")
	if _number(&"bleeding.is_bleeding"):
		if _number(&"bleeding.bandages"):
			return "Bleeding. Hold %s to bandage (%d left)" % [Actions.describe(&"salient_bandage"), _number(&"bleeding.bandages")]
		return "Bleeding, with no bandage left"
	if _number(&"stamina.winded"):
		return "Out of breath"
	return "Stamina: %d%%" % (100 - _percent(&"stamina.fatigue")) if _number(&"stamina.fatigue") else ""


func _is_patient(other: NetPlayer) -> bool:
	var own: NetPlayer = _client.local_player
	var reach: float = _client.get_rule(&"downed.reach") if &"downed.reach" in _client.declaration.get_rules() else 1.5
	return other.in_view and own.is_teammate(other) and other.position.distance_to(own.position) < reach \
			and other.get_field(&"downed.is_downed", false)
