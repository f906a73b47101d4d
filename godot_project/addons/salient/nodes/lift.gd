@tool
@icon("icons/lift.svg")
class_name SalientLift
extends "res://addons/salient/nodes/mover.gd"
## A platform that carries players along a straight line.
##
## Place it at the start of its travel, with its top at most a step over the floor. Its children are its
## visuals, and move with it.

## The offset from its start to its end, along its own axes.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var travel: Vector3 = Vector3(0.0, 3.0, 0.0):
	set(value):
		travel = value
		_changed()


func _default_size() -> Vector3:
	return Vector3(2.5, 0.2, 2.5)


func _travel() -> Vector3:
	return travel
