extends Node3D
## The arena's root. It sets up the keys, and circles the camera round the level until there is a player to follow.

const ORBIT_M: float = 17.0
const ORBIT_HEIGHT_M: float = 11.0
## In radians a second.
const ORBIT_SPEED: float = 0.08

var _angle: float = 0.9

@onready var _client: NetClient = $NetClient
@onready var _camera: Camera3D = $Camera


# NetClient leaves alone the actions that exist already. In a project of your own, they belong in the Input Map.
func _enter_tree() -> void:
	_define(&"salient_dash", KEY_SHIFT, JOY_BUTTON_LEFT_STICK)
	_define(&"arena_scores", KEY_TAB, JOY_BUTTON_BACK)
	_define(&"arena_menu", KEY_ESCAPE, JOY_BUTTON_START)
	for unused: StringName in [&"salient_sprint", &"salient_prone"]:
		if not InputMap.has_action(unused):
			InputMap.add_action(unused)


func _process(delta: float) -> void:
	if _client.get_state() != NetClient.State.CONNECTED:
		_angle += ORBIT_SPEED * delta
		_camera.look_at_from_position(Vector3(sin(_angle) * ORBIT_M, ORBIT_HEIGHT_M, cos(_angle) * ORBIT_M), Vector3.UP * 3.0)


func _define(action: StringName, keycode: Key, button_index: JoyButton) -> void:
	if InputMap.has_action(action):
		return
	var key := InputEventKey.new()
	key.physical_keycode = keycode
	var button := InputEventJoypadButton.new()
	button.button_index = button_index
	button.device = -1
	InputMap.add_action(action)
	InputMap.action_add_event(action, key)
	InputMap.action_add_event(action, button)
