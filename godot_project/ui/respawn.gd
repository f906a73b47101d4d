extends "res://ui/view.gd"
## While the player is dead: who did it, the wait, and the choice of the next spawn and loadout.

const MAX_SPAWNS: int = 11

## Whether the player has died since joining, rather than waiting for a first spawn.
var _has_died: bool = false
var _offers: Array[Dictionary] = []
## The name and the near_id of the spawn that was asked for.
var _spawn: Array = ["", 0]

@onready var _cause: Label = %Cause
@onready var _wait: Label = %Wait
@onready var _loadouts: Control = %Loadouts
@onready var _spawns: Control = %Spawns


func _ready() -> void:
	client.connected_to_server.connect(_on_connected)
	client.player_killed.connect(_on_player_killed)
	client.match_changed.connect(_list_spawns)


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	visible = not player.alive and (_has_died or player.seconds_to_respawn > 0.0) and not is_over()
	if not visible:
		return
	if client.match_state.mode == "warfare" and client.match_state.phase == NetMatch.Phase.PLAYING:
		_wait.text = "Ready for the next wave in %d" % ceili(player.seconds_to_respawn) if player.seconds_to_respawn > 0.0 else "Waiting for the next wave…"
	else:
		_wait.text = "Respawning in %d" % ceili(player.seconds_to_respawn) if player.seconds_to_respawn > 0.0 else "Respawning…"
	var chosen: int = client.get_loadout_names().find(next_loadout())
	for button: Button in _loadouts.get_children():
		button.set_pressed_no_signal(button.get_index() == chosen)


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


func _on_connected() -> void:
	_has_died = false
	_spawn[1] = 0
	_list_spawns()
	_cause.text = "Waiting to spawn"
	trim(_loadouts, 0)
	for loadout: String in client.get_loadout_names():
		var button := Button.new()
		var number: int = _loadouts.get_child_count() + 1
		button.text = ("%d   " % number if number <= 9 else "") + loadout.capitalize()
		button.toggle_mode = true
		button.focus_mode = FOCUS_NONE
		button.custom_minimum_size = Vector2(150.0, 52.0)
		button.pressed.connect(client.set.bind(&"loadout", loadout))
		_loadouts.add_child(button)


func _list_spawns() -> void:
	var offers: Array[Dictionary] = client.get_spawn_offers().slice(0, MAX_SPAWNS)
	if offers == _offers:
		return
	_offers = offers
	trim(_spawns, 0)
	if offers.is_empty():
		return
	var group := ButtonGroup.new()
	for offer: Dictionary in [{"name": "", "near_id": 0, "blocked": false}] + offers:
		var title: String = offer["name"]
		var choice: Array = [title, offer["near_id"]]
		var button := Button.new()
		button.text = title.capitalize() if title else "Spawn anywhere"
		button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		button.toggle_mode = true
		button.button_group = group
		button.button_pressed = choice == _spawn
		button.disabled = offer["blocked"]
		button.focus_mode = FOCUS_NONE
		button.pressed.connect(_choose_spawn.bind(choice))
		_spawns.add_child(button)


func _choose_spawn(choice: Array) -> void:
	_spawn = choice.duplicate()
	client.request_spawn.callv(choice)


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	if victim_id == client.local_player.id:
		_has_died = true
		_cause.text = "You died" if attacker_id == 0 or attacker_id == victim_id else "Killed by " + name_of(attacker_id)
