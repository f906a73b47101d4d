@tool
@icon("icons/water.svg")
class_name SalientWater
extends "res://addons/salient/nodes/box.gd"
## A box of water to wade and swim in. Its top is the surface.
##
## Let it reach into the banks and below the bed. Several may overlap, as along a river. The node's children are its
## visuals, and their meshes are not solid. With none it draws a plain surface.

const _SURFACE: Shader = preload("water.gdshader")

## The colour of the surface, where it is drawn. The map stores it too.
@export_color_no_alpha var color: Color = Color("3d7a99"):
	set(value):
		color = value
		_changed()

var _visual: MeshInstance3D


func _default_size() -> Vector3:
	return Vector3(20.0, 4.0, 20.0)


func _fields() -> Dictionary:
	return {"kind": "water", "color": color.clamp().to_rgba32() >> 8}


# The box, with a wave along the middle of its surface.
func _salient_lines() -> PackedVector3Array:
	const SEGMENTS: int = 24
	var lines: PackedVector3Array = super()
	for i: int in SEGMENTS:
		for end: int in [i, i + 1]:
			lines.append(Vector3(float(end) / SEGMENTS - 0.5, 0.5, sin(end * TAU / 8.0) * 0.04) * size)
	return lines


func _salient_redraw() -> void:
	if _visual == null:
		var material := ShaderMaterial.new()
		material.shader = _SURFACE
		_visual = MeshInstance3D.new()
		_visual.mesh = PlaneMesh.new()
		_visual.material_override = material
		_visual.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(_visual, false, INTERNAL_MODE_BACK)
	(_visual.mesh as PlaneMesh).size = Vector2(size.x, size.z)
	_visual.position.y = size.y / 2.0
	_visual.visible = not get_children().any(func(child: Node) -> bool: return child is Node3D and not child.has_method(&"_salient_marker"))
	(_visual.material_override as ShaderMaterial).set_shader_parameter(&"color", color)
