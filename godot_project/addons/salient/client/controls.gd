extends Node
## Turns the InputMap's actions and the mouse into the local player's input.

const Actions := preload("actions.gd")
const Eyes := preload("eyes.gd")

const BUTTONS: Dictionary[StringName, int] = {
	&"salient_jump": NetClient.Buttons.JUMP,
	&"salient_sprint": NetClient.Buttons.SPRINT,
	&"salient_fire": NetClient.Buttons.FIRE,
	&"salient_reload": NetClient.Buttons.RELOAD,
	&"salient_crouch": NetClient.Buttons.CROUCH,
	&"salient_aim": NetClient.Buttons.AIM,
	&"salient_use": NetClient.Buttons.USE,
	&"salient_lean_left": NetClient.Buttons.LEAN_LEFT,
	&"salient_lean_right": NetClient.Buttons.LEAN_RIGHT,
	&"salient_switch_seat": NetClient.Buttons.SWITCH_SEAT,
}
## The button that keeps a player in each low stance.
const STANCE_BUTTONS: Dictionary[int, int] = {
	NetPlayer.Stance.CROUCHING: NetClient.Buttons.CROUCH,
	NetPlayer.Stance.PRONE: NetClient.Buttons.PRONE,
}
## Any of these gets a prone player up.
const RISING: int = NetClient.Buttons.JUMP | NetClient.Buttons.CROUCH

var _client: NetClient
## The bit of each action that is a button, the game's included.
var _buttons: Dictionary[StringName, int] = {}
## The negative and the positive action of each of the game's axes.
var _axes: Array[Array] = []
var _in_match: bool = false
var _captured: bool = false
var _prone: bool = false
## Buttons that were down when the controls became active, such as the click that captured the mouse.
## They are ignored until released.
var _stale: int = 0
var _resting: bool = false
## What the player sat in or stood on in the last frame, and which way that faced.
var _carrier_id: int = 0
var _carrier_yaw: float = 0.0
var _seated: bool = false
## The slot to go back to on leaving a turret, or -1 while the player works none.
var _slot_in_hand: int = -1


func _init(client: NetClient) -> void:
	_client = client
	_follow_declaration()
	client.declaration_changed.connect(_follow_declaration)
	client.spawned.connect(_stand_up.unbind(1))
	client.teleported.connect(_stand_up.unbind(1))


func _exit_tree() -> void:
	_capture(false)


# A Control under the hidden pointer would swallow the motion before _unhandled_input.
func _input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and _is_awake() and (_is_mouse_captured() or not DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE)):
		_turn(motion.screen_relative * _client.mouse_sensitivity)


func _unhandled_input(event: InputEvent) -> void:
	if not _in_match or not event.is_pressed():
		return
	if _client.capture_mouse and event is InputEventKey and event.is_action_pressed(&"ui_cancel"):
		_capture(false)
	elif _client.capture_mouse and not _is_mouse_captured() and _returns_to_game(event):
		get_viewport().gui_release_focus()
		_capture(true)
	if _client.kill_cam.playing and event.is_action_pressed(&"salient_jump"):
		_client.kill_cam.skip()
	if _is_awake() and not _resting:
		_choose_arms(event)


func update(delta: float) -> void:
	if _in_match != (_client.get_state() == NetClient.State.CONNECTED):
		_in_match = not _in_match
		# Of several instances of the game, only the one in front takes the mouse.
		_capture(_in_match and _client.capture_mouse and get_window().has_focus())
	if not _in_match:
		return
	var move := Vector2.ZERO
	var buttons: int = 0
	var axes := Vector4.ZERO
	var awake: bool = _is_awake()
	if awake:
		axes = _read_axes()
		move = Input.get_vector(&"salient_move_left", &"salient_move_right", &"salient_move_forward", &"salient_move_back")
		buttons = _read_buttons()
		var stick: Vector2 = Input.get_vector(&"salient_look_left", &"salient_look_right", &"salient_look_up", &"salient_look_down")
		if stick:
			# Squaring the deflection gives finer aim near the stick's centre.
			_turn(stick * stick.length() * _client.stick_sensitivity * delta)
	_resting = not awake
	_turn_with_carrier()
	_follow_turret()
	_client._net_game.axes = axes
	_client.set_input(move, _client.look.y, _client.look.x, buttons | (NetClient.Buttons.PRONE if _prone else 0))


## Releases all input but the stance at once. The session would do that only after a second.
func release() -> void:
	var stance_button: int = STANCE_BUTTONS.get(_client.local_player.stance, 0)
	_client._net_game.axes = Vector4.ZERO
	_client.set_input(Vector2.ZERO, _client.look.y, _client.look.x, stance_button)


func _follow_declaration() -> void:
	var declaration: NetDeclaration = _client.declaration
	Actions.add_missing(declaration)
	_buttons = BUTTONS.duplicate()
	for button: StringName in declaration.get_buttons():
		_buttons[StringName("salient_" + button)] = _client.get_button(button)
	_axes = []
	for axis: StringName in declaration.get_axes():
		_axes.append([StringName("salient_%s_negative" % axis), StringName("salient_%s_positive" % axis)])


func _read_axes() -> Vector4:
	var values := Vector4.ZERO
	for i: int in _axes.size():
		values[i] = Input.get_axis.callv(_axes[i])
	return values


func _read_buttons() -> int:
	var buttons: int = 0
	for action: StringName in _buttons:
		# A tap that began and ended within this frame is "just pressed" but not "pressed".
		if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
			buttons |= _buttons[action]
	_stale = buttons if _resting else _stale & buttons
	if Input.is_action_just_pressed(&"salient_use") and Input.is_action_just_pressed(&"salient_lean_right"):
		_stale |= _choose_ignored(buttons & ~_stale)
	buttons &= ~_stale
	var player: NetLocalPlayer = _client.local_player
	_prone = _prone != Input.is_action_just_pressed(&"salient_prone") and not buttons & RISING and not player.swimming
	return buttons


# Where one key both uses and leans, returns the button that a press of it leaves out, if any.
func _choose_ignored(buttons: int) -> int:
	var player: NetLocalPlayer = _client.local_player
	if player.vehicle_id != 0:
		return NetClient.Buttons.LEAN_RIGHT
	var is_peeking: bool = buttons & (NetClient.Buttons.AIM | NetClient.Buttons.LEAN_LEFT) != 0 or player.lean != 0.0
	var can_lean: bool = player.stance != NetPlayer.Stance.PRONE and not player.swimming and not player.on_ladder
	if is_peeking and can_lean and _client.get_rule("body.lean_m") > 0.0:
		return NetClient.Buttons.USE
	return NetClient.Buttons.LEAN_RIGHT if player.usable_id != 0 else 0


func _choose_arms(event: InputEvent) -> void:
	var weapons: PackedStringArray = _client.local_player.weapons
	if event.is_action_pressed(&"salient_next_loadout"):
		var names: PackedStringArray = _client.get_loadout_names()
		_client.loadout = names[(maxi(names.find(_client.loadout), 0) + 1) % names.size()]
	elif event.is_action_pressed(&"salient_next_weapon"):
		_step_weapon(1)
	elif event.is_action_pressed(&"salient_previous_weapon"):
		_step_weapon(-1)
	for slot: int in weapons.size():
		if weapons[slot] and event.is_action_pressed("salient_weapon_%d" % (slot + 1)):
			_client.select_weapon(slot)


# Passes over the slots that a mode has emptied.
func _step_weapon(direction: int) -> void:
	var weapons: PackedStringArray = _client.local_player.weapons
	for step: int in range(1, weapons.size() + 1):
		var slot: int = posmod(_client._slot + step * direction, weapons.size())
		if weapons[slot]:
			_client.select_weapon(slot)
			return


# A turret's guns use the same slots as the weapons that the player carries.
func _follow_turret() -> void:
	var player: NetLocalPlayer = _client.local_player
	if player.on_gun and _slot_in_hand < 0:
		_slot_in_hand = _client._slot
		_client._slot = 0
	elif not player.on_gun and _slot_in_hand >= 0:
		_client._slot = _slot_in_hand if player.alive else 0
		_slot_in_hand = -1
	else:
		return
	# Face along the gun, which would otherwise swing round to the view.
	var vehicle: NetEntity = _client.get_entity(player.vehicle_id)
	if player.on_gun and vehicle != null and vehicle.get_turret(player.seat) != null:
		var way: Vector3 = vehicle.get_turret(player.seat).direction
		_client.look = Vector2(asin(clampf(way.y, -1.0, 1.0)), atan2(-way.x, -way.z))


func _turn(degrees: Vector2) -> void:
	Eyes.turn_look(_client, degrees / _client.local_player.zoom)


# The aim is in the world's axes, so without this a rider would keep facing one way through a bend.
func _turn_with_carrier() -> void:
	var player: NetLocalPlayer = _client.local_player
	var was_seated: bool = _seated
	var carrier: NetEntity = _client.get_entity(player.vehicle_id if player.vehicle_id != 0 else player.carrier_id)
	_seated = carrier != null and player.vehicle_id != 0
	if carrier == null:
		_carrier_id = 0
		return
	# The sideways axis gives the heading, as a mover tilts about that one.
	var heading: float = atan2(-carrier.basis.x.z, carrier.basis.x.x)
	if _seated and not (was_seated and carrier.id == _carrier_id):
		_client.look.y = heading
	elif carrier.id == _carrier_id:
		_client.look.y = wrapf(_client.look.y + heading - _carrier_yaw, -PI, PI)
	_carrier_id = carrier.id
	_carrier_yaw = heading
	_prone = _prone and not _seated


# While a Control has the focus, a gamepad's buttons belong to that menu.
func _returns_to_game(event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	if click != null:
		return click.button_index <= MOUSE_BUTTON_MIDDLE
	return event is InputEventJoypadButton and get_viewport().gui_get_focus_owner() == null


func _is_awake() -> bool:
	if _client.get_state() != NetClient.State.CONNECTED or get_tree().paused:
		return false
	var focus: Control = get_viewport().gui_get_focus_owner()
	if focus is LineEdit or focus is TextEdit:
		return false
	return _is_mouse_captured() or not _client.capture_mouse or not DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE)


func _is_mouse_captured() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


# Captures or frees the mouse. It never frees a mouse that other code captured.
func _capture(wanted: bool) -> void:
	if wanted or _captured:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if wanted else Input.MOUSE_MODE_VISIBLE
	_captured = wanted


func _stand_up() -> void:
	_prone = false
