@tool
@icon("icons/ladder.svg")
class_name SalientLadder
extends "res://addons/salient/nodes/level_node.gd"
## A climbable rectangle on the face of a wall.
##
## Put it at the foot of the wall, with -Z pointing into the wall. Its children are its visuals; with none it
## draws plain rungs.

const _RUNG_GAP: float = 0.3

## The height from its foot to the floor that it leads to.
@export_range(0.5, 30.0, 0.01, "or_greater", "suffix:m") var height: float = 3.0:
	set(value):
		height = clampf(value, 0.01, _MAX_COORDINATE)
		_changed()
## The width from one rail to the other.
@export_range(0.3, 4.0, 0.01, "or_greater", "suffix:m") var width: float = 0.8:
	set(value):
		width = clampf(value, 0.01, _MAX_COORDINATE)
		_changed()

var _visual: MeshInstance3D


func _fields() -> Dictionary:
	return {"kind": "ladder", "size": _scaled(Vector3(width, height, 0.0))}


func _salient_lines() -> PackedVector3Array:
	var middle := Vector3(0.0, height / 2.0, 0.06)
	var top := Vector3(0.0, height + 0.05, 0.0)
	return _box_lines(Vector3(width + 0.06, height, 0.12), Transform3D(Basis(), middle)) + _arrow_lines(top, top + Vector3.FORWARD * 0.8)


func _salient_redraw() -> void:
	if _visual == null:
		_visual = MeshInstance3D.new()
		var material := StandardMaterial3D.new()
		material.albedo_color = Color(0.35, 0.27, 0.18)
		_visual.material_override = material
		add_child(_visual, false, INTERNAL_MODE_BACK)
	var bars := SurfaceTool.new()
	var bar := BoxMesh.new()
	for side: float in [-0.5, 0.5]:
		bars.append_from(bar, 0, Transform3D(Basis.from_scale(Vector3(0.05, height, 0.06)), Vector3(side * width, height / 2.0, 0.03)))
	for rung: int in floori(height / _RUNG_GAP):
		bars.append_from(bar, 0, Transform3D(Basis.from_scale(Vector3(width, 0.04, 0.04)), Vector3(0.0, (rung + 0.7) * _RUNG_GAP, 0.03)))
	_visual.mesh = bars.commit()
	_visual.visible = get_child_count() == 0
