extends MeshInstance3D
## Lines in one colour that show through walls.


func _init(color: Color) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.albedo_color = color
	material.no_depth_test = true
	material.disable_fog = true
	material_override = material
	cast_shadow = SHADOW_CASTING_SETTING_OFF


## Takes the two ends of each line.
func show_lines(ends: PackedVector3Array) -> void:
	var lines := ArrayMesh.new()
	if ends:
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = ends
		lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	mesh = lines
