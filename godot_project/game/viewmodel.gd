extends MeshInstance3D
## The first-person weapon model. Its motion is only cosmetic: the aim is the camera's.

const WeaponModels := preload("res://game/weapon_models.gd")

## Where it is with the sights up: just under the middle of the view.
const AIMED := Vector3(0.0, -0.036, -0.19)
## Beyond this magnification the player looks through a scope, and does not see the weapon.
const SCOPE_ZOOM: float = 2.5

@export var client: NetClient

var _weapon: String = ""
var _kick: float = 0.0
var _lowered: float = 0.0
var _stride: float = 0.0

@onready var _rest: Vector3 = position
@onready var _muzzle: Node3D = $Muzzle
@onready var _flash: Node3D = $Muzzle/Flash


func _ready() -> void:
	client.shot_fired.connect(_on_shot_fired)
	client.launched.connect(_dip.unbind(1))
	client.built.connect(_dip.unbind(1))


func _process(delta: float) -> void:
	if client.local_player.weapon != _weapon:
		_weapon = client.local_player.weapon
		mesh = WeaponModels.build(_weapon)
		_muzzle.position.z = mesh.get_aabb().position.z - 0.01
		_dip()
	var riding: bool = client.local_player.vehicle_id != 0
	var driving: bool = riding and client.local_player.seat == 0
	visible = client.local_player.alive and not driving and client.local_player.zoom < SCOPE_ZOOM
	var aimed: float = client.local_player.aim_progress
	var speed: float = 0.0 if riding else (client.local_player.velocity * Vector3(1.0, 0.0, 1.0)).length()
	_stride = fmod(_stride + speed * delta * 1.3, TAU)
	var idle: bool = client.local_player.reloading or client.local_player.on_ladder or client.local_player.ammo == 0
	_lowered = move_toward(_lowered, 1.0 if idle else 0.0, delta * 5.0)

	var sway := Vector3(sin(_stride), -absf(cos(_stride)), 0.0) * speed * 0.0008 * (1.0 - aimed)
	position = _rest.lerp(AIMED, aimed) + sway + Vector3(0.0, -0.03 * _lowered, 0.015 * _kick)
	rotation = Vector3(0.04 * _kick - 0.4 * _lowered, 0.5 * _lowered, 0.0)
	_flash.visible = _kick > 0.7
	_kick = move_toward(_kick, 0.0, delta * 12.0)


func _dip() -> void:
	_lowered = 1.5


func _on_shot_fired(shooter_id: int, _from: Vector3, _to: Vector3) -> void:
	if shooter_id == client.local_player.id:
		_kick = 1.0
		_flash.rotation.z = randf() * TAU
