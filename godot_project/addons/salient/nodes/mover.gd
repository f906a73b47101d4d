@tool
extends "res://addons/salient/nodes/solid.gd"
## The base of doors and lifts: solid boxes that go between a closed and an open pose.
##
## A mover carries those who stand on it and pushes those in its way. It turns back rather than
## crush anyone. Place it closed; the gizmo shows it open.

const _MAX_SPEED: float = 12.0

## How long it takes from one pose to the other. No point of it may go faster than 12 m/s.
@export_range(0.1, 120.0, 0.05, "suffix:s") var move_seconds: float = 2.0:
	set(value):
		move_seconds = value
		_changed()
## Whether players can switch it with the use key. The server's game code always can.
@export var usable: bool = true
## If above zero, it goes to and fro by itself, and waits this long at each end.
@export_range(0.0, 600.0, 0.05, "suffix:s") var pause_seconds: float = 0.0


func _group() -> StringName:
	return &"_salient_movers"


# These four give the motion in the node's own space. The turns are in degrees.
func _travel() -> Vector3:
	return Vector3.ZERO


func _hinge() -> Vector3:
	return Vector3.ZERO


func _swing() -> float:
	return 0.0


func _tilt() -> float:
	return 0.0


func _fields() -> Dictionary:
	# The map's box shares the node's Z axis, so a mirrored node has its X reversed.
	var mirror: float = -1.0 if _placement().basis.determinant() < 0.0 else 1.0
	return {
		"kind": "mover", "seconds": move_seconds, "usable": usable, "pause": pause_seconds, "travel": _placement().basis * _travel(),
		"hinge": _scaled(_hinge()) * Vector3(mirror, 1.0, 1.0), "swing": _swing() * mirror, "tilt": _tilt(),
	}


func _faults() -> PackedStringArray:
	var faults: PackedStringArray = super()
	var corner: Vector3 = _scaled(_hinge().abs() + size / 2.0)
	var path: float = (_placement().basis * _travel()).length()
	path += deg_to_rad(absf(_swing())) * Vector2(corner.x, corner.z).length()
	path += deg_to_rad(absf(_tilt())) * Vector2(corner.y, corner.z).length()
	if path == 0.0:
		faults.append("it does not move; give it a travel or an angle")
	elif path > _MAX_SPEED * move_seconds:
		faults.append("it would go faster than %d m/s; set Move Seconds to at least %.1f" % [_MAX_SPEED, ceilf(path / _MAX_SPEED * 10.0) / 10.0])
	return faults


func _salient_lines() -> PackedVector3Array:
	const STEPS: int = 16
	var lines: PackedVector3Array = super() + _box_lines(size, _pose(1.0))
	var tip: Vector3 = -_hinge() * Vector3(1.0, 0.0, 1.0)
	for step: int in STEPS - 2:
		lines.append_array([_pose(step / float(STEPS)) * tip, _pose((step + 1.0) / STEPS) * tip])
	return lines + _arrow_lines(_pose(1.0 - 2.0 / STEPS) * tip, _pose(1.0) * tip)


func _salient_fill_pose() -> Transform3D:
	return _pose(1.0)


func _pose(share: float) -> Transform3D:
	var turn := Basis.from_euler(Vector3(deg_to_rad(_tilt()), deg_to_rad(_swing()), 0.0) * share)
	return Transform3D(turn, _hinge() - turn * _hinge() + _travel() * share)
