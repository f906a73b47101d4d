extends "quads.gd"
## Draws bullet holes and scorches on the map, as quads in one call. The Compatibility renderer has no decals.

const SHADER := preload("marks.gdshader")

const LIFT_M: float = 0.012

var _added: int = 0


func _init() -> void:
	super()
	var material := ShaderMaterial.new()
	material.shader = SHADER
	# Dust is drawn over the marks.
	material.render_priority = -1
	material_override = material


## Removes all marks, and makes room for some number. Beyond that, a new one replaces the oldest.
func reset(capacity: int) -> void:
	_added = 0
	multimesh.visible_instance_count = 0
	multimesh.instance_count = capacity


## Adds a mark that is black in the middle, and has a rim of some colour.
func add(at: Vector3, normal: Vector3, size: float, rim: Color) -> void:
	if multimesh.instance_count == 0 or normal.is_zero_approx():
		return
	var facing := Basis(Quaternion(Vector3.BACK, normal.normalized())) * Basis(Vector3.BACK, randf() * TAU)
	var index: int = _added % multimesh.instance_count
	multimesh.set_instance_transform(index, Transform3D(facing * size, at + normal * LIFT_M))
	multimesh.set_instance_color(index, rim)
	_added += 1
	multimesh.visible_instance_count = mini(_added, multimesh.instance_count)
