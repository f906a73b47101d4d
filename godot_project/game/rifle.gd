extends MeshInstance3D
## The rifle in the player's hands. It only moves for show: the aim is the camera's.

const BoxModel := preload("res://game/box_model.gd")

const STEEL := Color(0.3, 0.3, 0.31)
const WOOD := Color(0.42, 0.26, 0.14)
const GLOVE := Color(0.33, 0.33, 0.25)

@export var client: NetClient

var _kick: float = 0.0
var _lowered: float = 0.0
var _stride: float = 0.0

@onready var _rest: Vector3 = position
@onready var _flash: Node3D = $Muzzle/Flash


func _ready() -> void:
	var model := BoxModel.new()
	model.add(Vector3(0.0, -0.012, 0.06), Vector3(0.02, 0.034, 0.12), WOOD)
	model.add(Vector3(0.0, 0.0, -0.05), Vector3(0.022, 0.028, 0.12), STEEL)
	model.add(Vector3(0.0, -0.002, -0.16), Vector3(0.02, 0.022, 0.1), WOOD)
	model.add(Vector3(0.0, 0.004, -0.25), Vector3(0.008, 0.008, 0.1), STEEL)
	model.add(Vector3(0.0, 0.014, -0.285), Vector3(0.003, 0.014, 0.005), STEEL)
	model.add(Vector3(0.0, 0.018, -0.02), Vector3(0.012, 0.008, 0.006), STEEL)
	model.add(Vector3(0.0, -0.038, -0.075), Vector3(0.014, 0.05, 0.028), STEEL)
	model.add(Vector3(-0.004, -0.018, -0.16), Vector3(0.03, 0.022, 0.04), GLOVE)
	mesh = model.commit()
	client.shot_fired.connect(_on_shot_fired)


func _process(delta: float) -> void:
	visible = client.is_local_alive()
	var speed: float = (client.get_local_velocity() * Vector3(1.0, 0.0, 1.0)).length()
	_stride = fmod(_stride + speed * delta * 1.3, TAU)
	_lowered = move_toward(_lowered, 1.0 if client.is_local_reloading() else 0.0, delta * 5.0)

	var sway := Vector3(sin(_stride), -absf(cos(_stride)), 0.0) * speed * 0.0008
	position = _rest + sway + Vector3(0.0, -0.03 * _lowered, 0.015 * _kick)
	rotation = Vector3(0.04 * _kick - 0.4 * _lowered, 0.5 * _lowered, 0.0)
	_flash.visible = _kick > 0.7
	_kick = move_toward(_kick, 0.0, delta * 12.0)


func _on_shot_fired(shooter_id: int, _from: Vector3, _to: Vector3) -> void:
	if shooter_id == client.get_local_id():
		_kick = 1.0
		_flash.rotation.z = randf() * TAU
