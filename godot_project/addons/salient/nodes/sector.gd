@tool
@icon("icons/sector.svg")
class_name SalientSector
extends "res://addons/salient/nodes/box.gd"
## A volume that teams capture, named after this node.
##
## What a capture takes, and what it wins, is up to the server's game mode.

## Its position in the line of sectors, rising from team 1's end of the map. Several may share one.
@export_range(0, 255) var order: int = 0


func _default_size() -> Vector3:
	return Vector3(20.0, 10.0, 20.0)


func _fields() -> Dictionary:
	return {"kind": "sector", "order": order}


func _salient_lines() -> PackedVector3Array:
	var top := Vector3(0.0, size.y / 2.0, 0.0)
	var flag: float = size.y / 6.0
	var tip: Vector3 = top + Vector3(1.5, -0.5, 0.0) * flag
	return super() + PackedVector3Array([-top, top, top, tip, tip, top + Vector3.DOWN * flag])
