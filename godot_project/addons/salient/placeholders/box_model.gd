## Builds a mesh out of coloured boxes, so that the game needs no imported files.

var _surface := SurfaceTool.new()


func _init() -> void:
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)


## Adds a box. A shader finds its part in UV.x.
func add(centre: Vector3, size: Vector3, color: Color, part: int = 0) -> void:
	var box := BoxMesh.new()
	box.size = size
	var arrays: Array = box.get_mesh_arrays()
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
	for i: int in indices:
		_surface.set_color(color)
		_surface.set_uv(Vector2(part, 0.0))
		_surface.set_normal(normals[i])
		_surface.add_vertex(centre + vertices[i])


func commit() -> ArrayMesh:
	_surface.index()
	return _surface.commit()
