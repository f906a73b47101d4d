@tool
@icon("icons/door.svg")
class_name SalientDoor
extends "res://addons/salient/nodes/mover.gd"
## A door that swings or slides, or a drawbridge.
##
## Place it closed; the gizmo shows it open. Its children are its visuals, and move with it. For a sliding
## door, set [member open_degrees] to 0 and give it a [member slide].

## The choices for [member hinge].
enum Hinge {
	LEFT, ## The upright edge at -X.
	RIGHT, ## The upright edge at +X.
	DRAWBRIDGE, ## The top edge at +Z.
}

## The edge that it turns about.
@export var hinge: SalientDoor.Hinge = Hinge.LEFT:
	set(value):
		hinge = value
		_changed()
## How far it turns. A positive angle swings a door towards -Z, and raises a drawbridge.
@export_range(-180.0, 180.0, 1.0, "degrees") var open_degrees: float = 95.0:
	set(value):
		open_degrees = value
		_changed()
## How far it slides as it opens, along its own axes.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var slide: Vector3 = Vector3.ZERO:
	set(value):
		slide = value
		_changed()


func _default_size() -> Vector3:
	return Vector3(1.2, 2.2, 0.1)


func _travel() -> Vector3:
	return slide


func _hinge() -> Vector3:
	if hinge == Hinge.DRAWBRIDGE:
		return Vector3(0.0, size.y, size.z) / 2.0
	return Vector3(-size.x if hinge == Hinge.LEFT else size.x, 0.0, 0.0) / 2.0


func _swing() -> float:
	if hinge == Hinge.DRAWBRIDGE:
		return 0.0
	return open_degrees if hinge == Hinge.LEFT else -open_degrees


func _tilt() -> float:
	return open_degrees if hinge == Hinge.DRAWBRIDGE else 0.0
