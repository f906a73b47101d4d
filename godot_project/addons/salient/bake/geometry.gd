@tool
extends RefCounted
## Puts collision shapes and meshes into a collection. Each resource is stored once, however often
## the scene uses it.

const _Collection := preload("collection.gd")
const NONE: int = -1

var _collection: _Collection
var _shapes: Dictionary[Shape3D, int] = {}
var _meshes: Dictionary[Mesh, PackedInt32Array] = {}


func _init(collection: _Collection) -> void:
	_collection = collection


## [param surface] is a material, a name or null.
func add_shape_instances(path: String, shape: Shape3D, surface: Variant, transforms: Array[Transform3D]) -> void:
	if not _shapes.has(shape):
		_shapes[shape] = _add_shape(shape)
	if _shapes[shape] == NONE:
		_collection.warn(path, "its %s has no surface to stand on" % shape.get_class())
	else:
		_collection.add_instances(path, _shapes[shape], surface, transforms)


## [param node] draws the mesh, and may override its materials.
func add_mesh_instances(path: String, mesh: Mesh, node: Node, transforms: Array[Transform3D]) -> void:
	if mesh == null or mesh.get_surface_count() == 0:
		_collection.warn(path, "it has no mesh, or an empty one")
		return
	if not _meshes.has(mesh):
		var added := PackedInt32Array()
		for surface: int in mesh.get_surface_count():
			added.append(_add_surface(mesh, surface))
		_meshes[mesh] = added
	for surface: int in mesh.get_surface_count():
		if _meshes[mesh][surface] == NONE:
			_collection.warn(path, "surface %d of its mesh is not made of 3D triangles" % surface)
		else:
			_collection.add_instances(path, _meshes[mesh][surface], material_of(mesh, surface, node), transforms)


static func materials_of(mesh: Mesh, node: Node) -> Array[Material]:
	var materials: Array[Material] = []
	for surface: int in mesh.get_surface_count() if mesh != null else 0:
		materials.append(material_of(mesh, surface, node))
	return materials


static func material_of(mesh: Mesh, surface: int, node: Node) -> Material:
	if mesh == null or surface >= mesh.get_surface_count():
		return null
	if node is MeshInstance3D:
		return (node as MeshInstance3D).get_active_material(surface)
	if node is GeometryInstance3D and (node as GeometryInstance3D).material_override != null:
		return (node as GeometryInstance3D).material_override
	return mesh.surface_get_material(surface)


func _add_shape(shape: Shape3D) -> int:
	if shape is BoxShape3D:
		return _collection.add_solid("box", (shape as BoxShape3D).size)
	if shape is SphereShape3D:
		return _collection.add_solid("capsule", Vector3.ONE * 2.0 * (shape as SphereShape3D).radius)
	if shape is CapsuleShape3D:
		var capsule: CapsuleShape3D = shape
		return _collection.add_solid("capsule", Vector3(2.0 * capsule.radius, capsule.height, 2.0 * capsule.radius))
	if shape is CylinderShape3D:
		var cylinder: CylinderShape3D = shape
		return _collection.add_solid("cylinder", Vector3(2.0 * cylinder.radius, cylinder.height, 2.0 * cylinder.radius))
	if shape is HeightMapShape3D:
		var heights: HeightMapShape3D = shape
		return _collection.add_heights(heights.map_width, heights.map_data.to_byte_array())
	if shape is WorldBoundaryShape3D:
		return _collection.add_plane((shape as WorldBoundaryShape3D).plane)
	if shape is ConcavePolygonShape3D:
		var faces: PackedVector3Array = (shape as ConcavePolygonShape3D).get_faces()
		return NONE if faces.is_empty() else _collection.add_mesh("triangles", faces)
	if shape is ConvexPolygonShape3D:
		return _add_hull((shape as ConvexPolygonShape3D).points)
	return NONE


# A script can get Godot's convex hull only from a shape's filled debug mesh.
func _add_hull(points: PackedVector3Array) -> int:
	if points.size() < 3:
		return NONE
	var filled := ConvexPolygonShape3D.new()
	filled.points = points
	filled.set(&"debug_fill", true)
	var mesh: ArrayMesh = filled.get_debug_mesh()
	return _add_surface(mesh, mesh.get_surface_count() - 1) if mesh.get_surface_count() > 0 else NONE


func _add_surface(mesh: Mesh, surface: int) -> int:
	var primitive: int = Mesh.PRIMITIVE_POINTS if mesh is PointMesh else Mesh.PRIMITIVE_TRIANGLES
	if mesh is ArrayMesh:
		primitive = (mesh as ArrayMesh).surface_get_primitive_type(surface)
	elif mesh is ImmediateMesh:
		primitive = RenderingServer.mesh_get_surface(mesh.get_rid(), surface).get("primitive", Mesh.PRIMITIVE_POINTS)
	if primitive != Mesh.PRIMITIVE_TRIANGLES and primitive != Mesh.PRIMITIVE_TRIANGLE_STRIP:
		return NONE
	var arrays: Array = mesh.surface_get_arrays(surface)
	if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return NONE
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] != null else PackedInt32Array()
	return _collection.add_mesh("triangles" if primitive == Mesh.PRIMITIVE_TRIANGLES else "strip", points, indices)
