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


## Adds the convex hull of a few points.
func add_hull(points: PackedVector3Array, color: Color) -> void:
	for a: int in points.size():
		for b: int in a:
			for c: int in b:
				_add_if_outermost(points[a], points[b], points[c], points, color)
				_add_if_outermost(points[a], points[c], points[b], points, color)


func commit() -> ArrayMesh:
	_surface.index()
	return _surface.commit()


func _add_if_outermost(a: Vector3, b: Vector3, c: Vector3, points: PackedVector3Array, color: Color) -> void:
	var plane := Plane(a, b, c)
	for point: Vector3 in points:
		if plane.distance_to(point) > 0.001:
			return
	for corner: Vector3 in [a, b, c]:
		_surface.set_color(color)
		_surface.set_uv(Vector2.ZERO)
		_surface.set_normal(plane.normal)
		_surface.add_vertex(corner)
