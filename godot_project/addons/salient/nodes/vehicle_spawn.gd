@tool
@icon("icons/vehicle_spawn.svg")
class_name SalientVehicleSpawn
extends "res://addons/salient/nodes/level_node.gd"
## Where a vehicle stands at the start, and again after it is destroyed.
##
## Put it on the ground. The vehicle faces along -Z.

## The name of a vehicle in the server's rules. The default rules have a jeep and a truck.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "jeep,truck") var vehicle: String = "jeep":
	set(value):
		vehicle = value
		_changed()


func _fields() -> Dictionary:
	return {"kind": "vehicle", "name": vehicle}


func _faults() -> PackedStringArray:
	var faults: PackedStringArray = super()
	if vehicle.is_empty():
		faults.append("it names no vehicle; set Vehicle to one in the server's rules, such as jeep")
	return faults


func _salient_lines() -> PackedVector3Array:
	var middle: Transform3D = _salient_fill_pose()
	return _box_lines(_approximate_size(), middle) + _arrow_lines(middle.origin, middle * Vector3(0.0, 0.0, -_approximate_size().z / 2.0 - 1.0))


func _salient_fill() -> Mesh:
	return _box_mesh(_approximate_size())


func _salient_fill_pose() -> Transform3D:
	return Transform3D(Basis(), Vector3.UP * _approximate_size().y / 2.0)


# Its approximate size, for the gizmo. The real size is in the server's rules.
func _approximate_size() -> Vector3:
	return Vector3(2.4, 2.4, 6.0) if vehicle == "truck" else Vector3(1.8, 1.5, 3.8)
