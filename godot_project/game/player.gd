extends Camera3D
## The local player: sends the keys and the mouse to NetClient, and looks through their eyes.

const MAX_PITCH: float = deg_to_rad(89.0)
const BUTTONS: Dictionary[StringName, int] = {
	&"jump": NetClient.BUTTON_JUMP,
	&"sprint": NetClient.BUTTON_SPRINT,
	&"fire": NetClient.BUTTON_FIRE,
	&"reload": NetClient.BUTTON_RELOAD,
}
## How far the view sinks on death, in metres.
const DEATH_DROP: float = 1.2

@export var client: NetClient
## Radians turned for each pixel that the mouse moves.
@export var mouse_sensitivity: float = 0.0022

var _yaw: float = 0.0
var _pitch: float = 0.0
var _fallen: float = 0.0


func _ready() -> void:
	client.spawned.connect(_on_spawned)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and _has_controls():
		_yaw = wrapf(_yaw - motion.screen_relative.x * mouse_sensitivity, -PI, PI)
		_pitch = clampf(_pitch - motion.screen_relative.y * mouse_sensitivity, -MAX_PITCH, MAX_PITCH)


func _process(delta: float) -> void:
	if client.get_state() != NetClient.STATE_CONNECTED:
		return
	var move := Vector2.ZERO
	var buttons: int = 0
	if _has_controls():
		move = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
		for action: StringName in BUTTONS:
			# A tap that began and ended within this frame is "just pressed" but not "pressed".
			if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
				buttons |= BUTTONS[action]
	client.set_input(move, _yaw, _pitch, buttons)

	_fallen = 0.0 if client.is_local_alive() else move_toward(_fallen, 1.0, delta * 3.0)
	position = client.get_local_eye_position() + Vector3.DOWN * DEATH_DROP * _fallen
	rotation = Vector3(_pitch, _yaw, 0.35 * _fallen)


# The menu frees the mouse while it is open.
func _has_controls() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _on_spawned(yaw: float) -> void:
	_yaw = yaw
	_pitch = 0.0
