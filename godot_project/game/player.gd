extends Camera3D
## The local player: sends the keys and the mouse to NetClient, and looks through their eyes.

const MAX_PITCH: float = deg_to_rad(89.0)
const BUTTONS: Dictionary[StringName, int] = {
	&"jump": NetClient.BUTTON_JUMP,
	&"sprint": NetClient.BUTTON_SPRINT,
	&"fire": NetClient.BUTTON_FIRE,
	&"reload": NetClient.BUTTON_RELOAD,
	&"crouch": NetClient.BUTTON_CROUCH,
	&"aim": NetClient.BUTTON_AIM,
	&"use": NetClient.BUTTON_USE,
}
## Any of these gets a prone player up.
const RISING: int = NetClient.BUTTON_JUMP | NetClient.BUTTON_CROUCH
## How far above the feet the view comes to lie on death, in metres.
const DEAD_EYE_HEIGHT: float = 0.4

@export var client: NetClient
## Radians turned for each pixel that the mouse moves.
@export var mouse_sensitivity: float = 0.0022

var _yaw: float = 0.0
var _pitch: float = 0.0
var _fallen: float = 0.0
var _prone: bool = false
var _vehicle_id: int = 0
var _vehicle_yaw: float = 0.0

@onready var _unzoomed_fov: float = fov


func _ready() -> void:
	client.spawned.connect(_face)
	client.teleported.connect(_face)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and _has_controls():
		var turn: Vector2 = motion.screen_relative * mouse_sensitivity / client.get_local_zoom()
		_yaw = wrapf(_yaw - turn.x, -PI, PI)
		_pitch = clampf(_pitch - turn.y, -MAX_PITCH, MAX_PITCH)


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
		_prone = _prone != Input.is_action_just_pressed(&"prone") and not buttons & RISING
	_turn_with_vehicle()
	client.set_input(move, _yaw, _pitch, buttons | (NetClient.BUTTON_PRONE if _prone else 0))

	_fallen = 0.0 if client.is_local_alive() else move_toward(_fallen, 1.0, delta * 3.0)
	position = client.get_local_eye_position().lerp(client.get_local_position() + Vector3.UP * DEAD_EYE_HEIGHT, _fallen)
	rotation = Vector3(_pitch, _yaw, 0.35 * _fallen) + client.get_local_recoil()
	rotation.x = clampf(rotation.x, -MAX_PITCH, MAX_PITCH)
	fov = rad_to_deg(2.0 * atan(tan(deg_to_rad(_unzoomed_fov) / 2.0) / client.get_local_zoom()))


# The aim is in the world's axes, so without this a rider would keep facing one way through a bend.
func _turn_with_vehicle() -> void:
	var id: int = client.get_local_vehicle_id()
	var i: int = client.get_entity_ids().find(id) if id != 0 else -1
	if i < 0:
		_vehicle_id = 0
		return
	var heading: float = client.get_entity_rotations()[i].y
	_yaw = wrapf(_yaw + heading - _vehicle_yaw, -PI, PI) if id == _vehicle_id else heading
	_vehicle_id = id
	_vehicle_yaw = heading
	_prone = false


# The menu frees the mouse while it is open.
func _has_controls() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _face(yaw: float) -> void:
	_prone = false
	_yaw = yaw
	_pitch = 0.0
