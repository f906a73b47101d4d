extends Control
## What the player reads during a match.

const Crosshair := preload("res://addons/salient/placeholders/crosshair.gd")
const KillFeed := preload("res://ui/kill_feed.gd")
const Prompt := preload("res://ui/prompt.gd")

const TEAMS: Array[String] = ["", "Blue", "Red"]
const STANCES: Array[String] = ["", "    Crouching", "    Prone"]

@export var client: NetClient

var _cause_of_death: String = ""

@onready var _crosshair: Crosshair = $Crosshair
@onready var _kill_feed: KillFeed = $KillFeed
@onready var _hurt: ColorRect = $Hurt
@onready var _team: Label = $Team
@onready var _health: Label = $Health
@onready var _ammo: Label = $Ammo
@onready var _weapons: Label = $Weapons
@onready var _place: Label = $Place
@onready var _notice: Label = $Notice
@onready var _network: Label = $Network


func _ready() -> void:
	($Prompt as Prompt).client = client
	client.connected_to_server.connect(_place.set_text.bind(""))
	client.trigger_entered.connect(func(trigger_name: String) -> void: _place.text = trigger_name.capitalize())
	client.trigger_left.connect(_on_trigger_left)
	client.entity_hit.connect(_crosshair.mark.bind(Color.GOLD).unbind(3))
	client.spawned.connect(_on_spawned)
	client.player_hit.connect(_on_player_hit)
	client.player_killed.connect(_on_player_killed)
	($Refresh as Timer).timeout.connect(_show_network)


func _process(delta: float) -> void:
	visible = client.get_state() == NetClient.State.CONNECTED
	var alive: bool = client.local_player.alive
	_crosshair.visible = alive
	_crosshair.spread = client.local_player.spread
	_team.text = _describe_player()
	_weapons.text = _list_weapons()
	_health.text = "+ %d" % client.local_player.health
	_ammo.text = "Reloading" if client.local_player.reloading else "%d / %d" % [client.local_player.ammo, client.local_player.spare_ammo]
	_notice.text = "" if alive else "%s\nRespawning in %d as %s\nL changes the loadout" % [
		_cause_of_death, ceili(client.local_player.respawn_time), _next_loadout().capitalize(),
	]
	_hurt.color.a = move_toward(_hurt.color.a, 0.0 if alive else 0.2, delta * 0.7)
	_hurt.visible = _hurt.color.a > 0.0


func _describe_player() -> String:
	var text: String = "%s team    %s" % [TEAMS[client.local_player.team], client.local_player.loadout.capitalize()]
	if _next_loadout() != client.local_player.loadout:
		text += " (next life: %s)" % _next_loadout().capitalize()
	return text if client.local_player.vehicle_id != 0 else text + STANCES[client.local_player.stance]


func _next_loadout() -> String:
	var names: PackedStringArray = client.get_loadout_names()
	return "" if names.is_empty() else names[maxi(names.find(client.loadout), 0)]


func _list_weapons() -> String:
	var rows: PackedStringArray = client.local_player.weapons
	for slot: int in rows.size():
		rows[slot] = "%s%s  %d" % ["> " if slot == client.local_player.weapon_slot else "", rows[slot].capitalize(), slot + 1]
	return "\n".join(rows)


func _show_network() -> void:
	var stats: Dictionary = client.get_stats()
	_network.text = "%d fps    %.0f ms round trip    %.0f kbps down    %.0f kbps up    %d corrections" % [
		Engine.get_frames_per_second(), stats["round_trip_ms"], stats["down_kbps"], stats["up_kbps"], stats["corrections"],
	]


func _on_spawned(_yaw: float) -> void:
	_cause_of_death = "You died"
	_team.add_theme_color_override(&"font_color", _color_of(client.local_player.id))


func _on_trigger_left(trigger_name: String) -> void:
	if _place.text == trigger_name.capitalize():
		_place.text = ""


func _on_player_hit(attacker_id: int, victim_id: int, _damage: int) -> void:
	if victim_id == client.local_player.id:
		_hurt.color.a = 0.25
	elif attacker_id == client.local_player.id:
		_crosshair.mark(Color.WHITE)


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var victim: String = _name_of(victim_id)
	if attacker_id == 0 or attacker_id == victim_id:
		_kill_feed.add_row([victim, "died"], [_color_of(victim_id), Color.WHITE])
		return
	var attacker: String = _name_of(attacker_id)
	_kill_feed.add_row([attacker, "killed", victim], [_color_of(attacker_id), Color.WHITE, _color_of(victim_id)])
	if victim_id == client.local_player.id:
		_cause_of_death = "Killed by %s" % attacker
	elif attacker_id == client.local_player.id:
		_crosshair.mark(Color.RED)


func _name_of(player_id: int) -> String:
	var player: NetPlayer = client.get_player(player_id)
	return player.player_name if player else "Someone"


func _color_of(player_id: int) -> Color:
	var player: NetPlayer = client.get_player(player_id)
	return client.get_team_color(player.team if player else 0).lightened(0.5)
