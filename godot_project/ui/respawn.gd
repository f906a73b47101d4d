extends "res://ui/view.gd"
## The deploy screen: the map, and the choice of team, squad, role and spawn for the next life. It is shown while the
## player is dead, with who did it and the wait, and at any other time on the map key.

const DeployMap := preload("res://ui/deploy_map.gd")

const MAX_SPAWNS: int = 11
## A kill cam arrives a moment after the kill. The screen waits this long for one, or it would flash up before it.
const KILL_CAM_WAIT_SECONDS: float = 0.5

@export var pings: SalientPingMarkers

## Whether the player has died since joining, rather than waiting for a first spawn.
var _has_died: bool = false
## Whether the player has opened the screen with its key.
var _is_opened: bool = false
var _death: String = ""
## What is left of the wait for a kill cam, in seconds.
var _kill_cam_wait: float = 0.0
## What the rows of buttons were last made from.
var _listed: Array = []

@onready var _map: DeployMap = %Map
@onready var _cause: Label = %Cause
@onready var _wait: Label = %Wait
@onready var _teams: Control = %Teams
@onready var _squads: Control = %Squads
@onready var _loadouts: Control = %Loadouts
@onready var _kit: Label = %Kit
@onready var _spawns: Control = %Spawns


func _ready() -> void:
	_map.client = client
	_map.pings = pings
	_map.spawn_clicked.connect(_choose_spawn)
	_map.ping_requested.connect(pings.ping_at)
	client.connected_to_server.connect(_on_connected)
	client.player_killed.connect(_on_player_killed)


func _process(delta: float) -> void:
	_kill_cam_wait = 0.0 if client.kill_cam.playing else maxf(_kill_cam_wait - delta, 0.0)
	var player: NetLocalPlayer = client.local_player
	var is_waiting: bool = not player.alive and (_has_died or player.seconds_to_respawn > 0.0) and _kill_cam_wait == 0.0
	visible = is_playing() and (is_waiting or _is_opened) and not is_over() and not client.kill_cam.playing
	if not visible:
		return
	_cause.text = _death if is_waiting else "Your next life"
	_wait.text = _describe_wait(player) if is_waiting else "[%s] closes the map" % Actions.describe(&"demo_map")
	_list_choices()


func _shortcut_input(event: InputEvent) -> void:
	if not is_playing() or get_viewport().gui_get_focus_owner() is LineEdit:
		return
	if event.is_action_pressed(&"demo_map") and get_parent_control().visible:
		_is_opened = not _is_opened
		get_viewport().set_input_as_handled()


# The controls are off while the mouse is free, so their keys are read here.
func _unhandled_input(event: InputEvent) -> void:
	if not is_visible_in_tree():
		return
	var names: PackedStringArray = client.get_loadout_names()
	if event.is_action_pressed(&"salient_next_loadout"):
		client.loadout = names[(names.find(next_loadout()) + 1) % names.size()]
	elif event is InputEventKey and event.is_pressed():
		var index: int = (event as InputEventKey).physical_keycode - KEY_1
		if index < 0 or index >= mini(names.size(), 9):
			return
		client.loadout = names[index]
	else:
		return
	get_viewport().set_input_as_handled()


func _describe_wait(player: NetLocalPlayer) -> String:
	var seconds: int = ceili(player.seconds_to_respawn)
	if client.match_state.mode == "warfare" and client.match_state.phase == NetMatch.Phase.PLAYING:
		return "Ready for the next wave in %d" % seconds if seconds > 0 else "Waiting for the next wave…"
	return "Respawning in %d" % seconds if seconds > 0 else "Respawning…"


# The buttons are made again only after a change, or a click could be lost.
func _list_choices() -> void:
	var state: NetMatch = client.match_state
	var player: NetLocalPlayer = client.local_player
	var teams: Array = range(1, state.team_count + 1).map(team_name)
	var squads: Array[PackedInt64Array] = state.get_squads(player.team)
	var offers: Array[Dictionary] = client.get_spawn_offers().slice(0, MAX_SPAWNS)
	var limits: Array = range(client.get_loadout_names().size()).map(state.get_role_limit)
	var listed: Array = [teams, player.team, squads, limits, next_loadout(), offers, _map.chosen_spawn]
	if listed == _listed or Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		return
	_listed = listed
	for row: Control in [_teams, _squads, _loadouts, _spawns]:
		trim(row, 0)
	for team: int in range(1, state.team_count + 1):
		_add_button(_teams, team_name(team), team == player.team, client.request_team.bind(team))
	_list_squads(squads)
	_list_loadouts()
	_list_spawns(offers)
	for row: Control in [_teams, _squads, _spawns]:
		row.get_parent_control().visible = row.get_child_count() > 0


func _list_squads(squads: Array[PackedInt64Array]) -> void:
	var own: int = client.match_state.get_squad_of(client.local_player)
	if own == 0:
		return
	for i: int in squads.size():
		var button: Button = _add_button(_squads, "%d (%d)" % [i + 1, squads[i].size()], i + 1 == own, client.join_squad.bind(i + 1))
		button.tooltip_text = "\n".join(Array(squads[i]).map(name_of))
	_add_button(_squads, "New", false, client.join_squad.bind(squads.size() + 1))


func _list_loadouts() -> void:
	for loadout: String in client.get_loadout_names():
		var number: int = _loadouts.get_child_count() + 1
		var title: String = ("%d  " % number if number <= 9 else "") + loadout.capitalize()
		var limit: int = client.match_state.get_role_limit(number - 1)
		if limit >= 0:
			title += " (%d per squad)" % limit
		_add_button(_loadouts, title, loadout == next_loadout(), client.set.bind(&"loadout", loadout)).disabled = limit == 0
	var weapons: Array = client.get_rule("loadouts.%s.weapons" % next_loadout())
	_kit.text = ", ".join(weapons.map(func(weapon: String) -> String: return weapon.capitalize()))


func _list_spawns(offers: Array[Dictionary]) -> void:
	if offers.is_empty():
		return
	var sectors: Array = client.match_state.sectors.map(func(sector: NetSector) -> String: return sector.sector_name)
	for offer: Dictionary in [{"name": "", "near_id": 0, "blocked": false}] + offers:
		var title: String = offer["name"]
		title = "Anywhere" if title.is_empty() else title if title in sectors else title.capitalize()
		var is_chosen: bool = [offer["name"], offer["near_id"]] == _map.chosen_spawn
		_add_button(_spawns, title, is_chosen, _choose_spawn.bind(offer)).disabled = offer["blocked"]


func _add_button(row: Control, title: String, is_chosen: bool, action: Callable) -> Button:
	var button := Button.new()
	button.text = title
	button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	button.focus_mode = FOCUS_NONE
	button.add_theme_font_size_override(&"font_size", 15)
	if is_chosen:
		for style: StringName in [&"normal", &"hover"]:
			button.add_theme_stylebox_override(style, get_theme_stylebox(&"pressed", &"Button"))
	else:
		button.pressed.connect(action)
	row.add_child(button)
	return button


func _choose_spawn(offer: Dictionary) -> void:
	_map.chosen_spawn = [offer["name"], offer["near_id"]]
	client.request_spawn.callv(_map.chosen_spawn)


func _on_connected() -> void:
	_has_died = false
	_is_opened = false
	_death = "Waiting to spawn"
	_listed = []
	_map.chosen_spawn = [_map.chosen_spawn[0], 0]
	_map.reset()


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	if victim_id == client.local_player.id:
		_has_died = true
		var has_killer: bool = attacker_id != 0 and attacker_id != victim_id
		_death = "Killed by " + name_of(attacker_id) if has_killer else "You died"
		if has_killer and client.show_kill_cam and client.get_rule("match.kill_cam_s") > 0.0:
			_kill_cam_wait = KILL_CAM_WAIT_SECONDS
