class_name NetTurretPart
extends Node3D
## Turns with a turret, in the scene of a vehicle.
##
## Put one at the turret's pivot with [member follow_yaw], and the turret's model under it. Under that, put another with
## [member follow_pitch] for the barrels. Model both facing -Z.

## The seat whose turret it follows, or -1 for the vehicle's first turret.
@export_range(-1, 7) var seat: int = -1
## Turns left and right with the turret.
@export var follow_yaw: bool = true
## Tilts up and down with its guns.
@export var follow_pitch: bool = false

var _turret: NetTurret
var _rest: Basis


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_find_turret()
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		basis = _rest * Basis.from_euler(_turret.aim * Vector3(float(follow_pitch), float(follow_yaw), 0.0))


func _find_turret() -> void:
	var vehicle: NetEntity = NetEntity.of(self)
	if vehicle == null:
		return
	_rest = basis
	_turret = vehicle.turrets[0] if seat < 0 and not vehicle.turrets.is_empty() else vehicle.get_turret(seat)
	set_process_internal(_turret != null)
	if _turret == null and seat >= 0:
		push_warning("NetTurretPart %s: no turret of the vehicle \"%s\" has the seat %d in the rules" % [name, vehicle.variant, seat])
