extends Node3D
## The hands and the weapon in the first-person view. Their motion is only cosmetic: the aim is the camera's.

const Arm := preload("res://game/arm.gd")
const Mechanics := preload("res://game/mechanics.gd")
const WeaponModels := preload("res://game/weapon_models.gd")

## Where the weapon is at rest, and with the sights up: just under the middle of the view.
const REST := Vector3(0.085, -0.08, -0.2)
const AIMED := Vector3(0.0, -0.036, -0.19)
## Where a hand is that holds nothing.
const STOWED := Vector3(-0.1, -0.24, -0.14)
## Beyond this magnification the player looks through a scope, and does not see the weapon.
const SCOPE_ZOOM: float = 2.5
const ACTION_SECONDS: float = 0.45

## The keys of a motion are evenly spaced in time. These are the weapon's offset and rotation through a throw, a strike
## and putting something down.
const ACTION_OFFSETS: Dictionary[WeaponModels.Use, Array] = {
	WeaponModels.Use.THROW: [Vector3(0.03, 0.09, 0.03), Vector3(-0.03, 0.07, -0.16), Vector3(-0.08, -0.04, -0.13), Vector3(-0.04, -0.14, 0.0), Vector3.ZERO],
	WeaponModels.Use.STRIKE: [Vector3(0.02, 0.04, -0.04), Vector3(-0.1, 0.05, -0.16), Vector3(-0.17, -0.01, -0.08), Vector3(-0.06, -0.02, 0.0), Vector3.ZERO],
	WeaponModels.Use.BUILD: [Vector3.ZERO, Vector3(-0.04, -0.04, -0.12), Vector3(-0.04, -0.17, -0.1), Vector3(0.0, -0.12, 0.0), Vector3.ZERO],
}
const ACTION_TURNS: Array[Vector3] = [Vector3(0.5, -0.3, 0.0), Vector3(0.0, 0.5, 0.5), Vector3(-0.4, 0.9, 0.6), Vector3(-0.2, 0.3, 0.2), Vector3.ZERO]
## Through a reload: how far the left hand has gone from its grip to the magazine, and how far that is pulled out.
const RELOAD_REACH: Array[float] = [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]
const RELOAD_PULL: Array[float] = [0.0, 0.0, 0.25, 1.0, 1.0, 0.3, 0.0, 0.0, 0.0]
const MAGAZINE_AWAY := Vector3(-0.05, -0.2, 0.04)

@export var client: NetClient

var _weapon_name: String = ""
var _model: WeaponModels.Model
## These run from 0 to 1. Each is how far the weapon is into that pose.
var _kick: float = 0.0
var _lowered: float = 0.0
var _sprinting: float = 0.0
var _reloading: float = 0.0
var _stowed: float = 0.0
## How much of a throw, a strike or a placing has passed. It is 1 when none is under way.
var _action: float = 1.0
var _seconds: float = 0.0

@onready var _weapon: MeshInstance3D = $Weapon
@onready var _magazine: MeshInstance3D = $Weapon/Magazine
@onready var _muzzle: Node3D = $Weapon/Muzzle
@onready var _left: Arm = $LeftArm
@onready var _right: Arm = $RightArm


func _ready() -> void:
	client.shot_fired.connect(_on_shot_fired)
	client.launched.connect(_use.unbind(1))
	client.built.connect(_use.unbind(1))


func _process(delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	visible = _is_in_view(player)
	if not visible:
		_weapon_name = ""
		return
	if player.weapon != _weapon_name:
		_take(player.weapon)
	_advance(player, delta)
	_pose_weapon(player)
	_pose_hands(player)


func _is_in_view(player: NetLocalPlayer) -> bool:
	if not player.alive or player.weapon.is_empty() or player.zoom >= SCOPE_ZOOM or Mechanics.is_downed(client, player):
		return false
	return player.vehicle_id == 0 or player.seat != 0 and not player.enclosed and not player.on_gun


func _take(weapon_name: String) -> void:
	var rules: Dictionary = client.get_rule("weapons." + weapon_name)
	_weapon_name = weapon_name
	_model = WeaponModels.build(weapon_name, rules)
	_weapon.mesh = _model.body
	_magazine.mesh = _model.magazine
	_muzzle.position.z = _model.body.get_aabb().position.z - 0.01
	_lowered = 1.0
	_action = 1.0


func _advance(player: NetLocalPlayer, delta: float) -> void:
	var is_busy: bool = player.swimming or player.on_ladder or Mechanics.is_giving_aid(client)
	_seconds += delta
	_kick = move_toward(_kick, 0.0, delta * 12.0)
	_lowered = move_toward(_lowered, 0.0, delta * 3.5)
	_sprinting = move_toward(_sprinting, float(player.sprinting), delta * 5.0)
	_reloading = move_toward(_reloading, float(player.reloading and _model.magazine != null), delta * 5.0)
	_stowed = move_toward(_stowed, float(is_busy), delta * 5.0)
	_action = move_toward(_action, 1.0, delta / ACTION_SECONDS)


func _pose_weapon(player: NetLocalPlayer) -> void:
	var speed: float = 0.0 if player.vehicle_id != 0 else (player.velocity * Vector3(1.0, 0.0, 1.0)).length()
	var stride: float = player.stride * TAU
	var at: Vector3 = REST.lerp(AIMED, player.aim_progress if _model.use == WeaponModels.Use.FIRE else 0.0)
	at += Vector3(sin(stride), -absf(cos(stride)), 0.0) * speed * 0.0008 * (1.0 - player.aim_progress)
	at += Vector3(0.0, 0.0, 0.015) * _kick + Vector3(0.0, -0.12, 0.03) * maxf(_lowered, 1.5 * _stowed)
	at += Vector3(-0.01, -0.015, 0.0) * _sprinting + Vector3(-0.02, 0.03, -0.02) * _reloading
	var turn: Vector3 = Vector3(0.04, 0.0, 0.0) * _kick + Vector3(-0.5, 0.3, 0.0) * maxf(_lowered, _stowed)
	turn += Vector3(-0.2, 0.6, 0.2) * _sprinting + Vector3(0.25, 0.35, -0.6) * _reloading
	if _action < 1.0:
		var offset: Vector3 = _sample(ACTION_OFFSETS[_model.use], _action)
		var twist: Vector3 = _sample(ACTION_TURNS, _action)
		at += offset
		turn += twist if _model.use != WeaponModels.Use.BUILD else Vector3.ZERO
	_weapon.position = at
	_weapon.rotation = turn
	var has_let_go: bool = _model.use in [WeaponModels.Use.THROW, WeaponModels.Use.BUILD] and (player.ammo == 0 or _action < 0.75)
	_weapon.visible = not has_let_go


func _pose_hands(player: NetLocalPlayer) -> void:
	var left: Vector3 = _weapon.transform * _model.left_grip if _model.left_grip.is_finite() else STOWED
	var right: Vector3 = _weapon.transform * _model.right_grip
	var pull: float = _sample(RELOAD_PULL, player.reload_progress)
	var reach: float = _sample(RELOAD_REACH, player.reload_progress)
	_magazine.position = _model.magazine_at + MAGAZINE_AWAY * pull
	if _model.magazine != null:
		left = left.lerp(_weapon.transform * (_magazine.position + Vector3(-0.012, -0.016, 0.0)), reach)
	_left.reach(left.lerp(_free_hand(player, -1.0), _stowed))
	_right.reach(right.lerp(_free_hand(player, 1.0), _stowed))


# Returns where a hand is as it swims, climbs or winds a bandage. Side is -1 for the left one.
func _free_hand(player: NetLocalPlayer, side: float) -> Vector3:
	if player.swimming:
		var stroke: float = _seconds * 4.0
		return Vector3(side * (0.1 + 0.07 * sin(stroke)), -0.11, -0.27 - 0.07 * cos(stroke))
	if player.on_ladder:
		return Vector3(side * 0.09, 0.08 * side * sin(player.position.y * 4.0), -0.25)
	var winding := Vector3(0.0, sin(_seconds * 9.0), cos(_seconds * 9.0)) * (0.03 if side > 0.0 else 0.004)
	return Vector3(side * 0.025, -0.085, -0.25) + winding


static func _sample(keys: Array, share: float) -> Variant:
	var place: float = share * (keys.size() - 1)
	var index: int = mini(floori(place), keys.size() - 2)
	return lerp(keys[index], keys[index + 1], smoothstep(0.0, 1.0, place - index))


func _use() -> void:
	if _model == null or _model.use == WeaponModels.Use.FIRE:
		_kick = 1.0
	else:
		_action = 0.0


func _on_shot_fired(shooter_id: int, _from: Vector3, _to: Vector3) -> void:
	if shooter_id == client.local_player.id:
		_use()
