class_name NetTurret
extends RefCounted
## One turret of a vehicle, from [member NetEntity.turrets]. Read its properties, and do not set them.
##
## To make a vehicle's scene follow it, a [NetTurretPart] needs no code.

## The seat whose player works it.
var seat: int = 0
## The names of its guns in the rules.
var weapons := PackedStringArray()
## The point that it turns about, in the vehicle's space.
var pivot := Vector3.ZERO
## Where it points, as a rotation in the vehicle's space: pitch, yaw and 0. The local player's is predicted.
var aim := Vector3.ZERO
## The unit vector along its barrels, on the world's axes.
var direction: Vector3:
	get:
		return -_get_pose().basis.z
## The tip of its first gun, in the world. See [member NetPlayer.muzzle_position] for the gun that is selected.
var muzzle_position: Vector3:
	get:
		return _get_pose() * _muzzle

var _vehicle: NetEntity
var _muzzle := Vector3.ZERO


# Takes one of a vehicle's turrets in the rules.
static func _of(vehicle: NetEntity, rules: Dictionary) -> NetTurret:
	var turret := NetTurret.new()
	var guns: Array = rules["guns"]
	turret.seat = rules["seat"]
	turret.pivot = rules["pivot"]
	turret.weapons = guns.map(func(gun: Dictionary) -> String: return gun["weapon"])
	turret._vehicle = vehicle
	turret._muzzle = guns[0]["muzzle"]
	return turret


func _get_pose() -> Transform3D:
	var hull: Transform3D = _vehicle.transform if is_instance_valid(_vehicle) else Transform3D.IDENTITY
	return hull * Transform3D(Basis.from_euler(aim), pivot)
