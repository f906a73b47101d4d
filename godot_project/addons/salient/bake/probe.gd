extends RefCounted
## Casts rays at a scene with Godot's own physics, for [code]salient verify[/code].

const _Collector := preload("collector.gd")
const _Motion := preload("motion.gd")
const Scope := preload("scope.gd")
const Terrain := preload("terrain.gd")

# The metadata of a body that was added for a bare mesh.
const _ADDED: StringName = &"salient_added"


## [param rays] has a start and an end for each. Returns each one's distance, or -1 for a miss; then for each an
## index; then the JSON list that those index, of the paths of the nodes that were hit.
## [param collector] has collected [param level], and says which meshes need collision.
static func cast(level: Node, collector: _Collector, rays: PackedVector3Array) -> PackedByteArray:
	for node: Node3D in collector.bare:
		_make_solid(node, collector.layers)
	for node: Node in Scope.nodes(level):
		if Terrain.is_addon(node):
			Terrain.collide_everywhere(node, node in collector.bare, collector.layers)
	_clear_unbaked(level, collector.motion, false)
	for frame: int in 2:
		await level.get_tree().process_frame
		await level.get_tree().physics_frame
	var space: PhysicsDirectSpaceState3D = level.get_viewport().find_world_3d().direct_space_state
	var distances := PackedFloat32Array()
	var indices := PackedInt32Array()
	var paths := PackedStringArray()
	var index_of: Dictionary[Variant, int] = {}
	for i: int in range(0, rays.size(), 2):
		var hit: Dictionary = space.intersect_ray(PhysicsRayQueryParameters3D.create(rays[i], rays[i + 1], collector.layers))
		var at: Vector3 = hit.get("position", Vector3.ZERO)
		distances.append(-1.0 if hit.is_empty() else rays[i].distance_to(at))
		var collider: Object = hit.get("collider")
		if not index_of.has(collider):
			index_of[collider] = paths.size()
			paths.append(_path(collider as Node, collector))
		indices.append(index_of[collider])
	return distances.to_byte_array() + indices.to_byte_array() + JSON.stringify(paths).to_utf8_buffer()


static func _path(collider: Node, collector: _Collector) -> String:
	if collider == null or not collider.is_inside_tree():
		return ""
	return collector.path_of(collider.get_parent() if collider.has_meta(_ADDED) else collider)


static func _make_solid(node: Node3D, layers: int) -> void:
	if node is CSGShape3D:
		(node as CSGShape3D).collision_layer = layers
		(node as CSGShape3D).use_collision = true
	elif node is MeshInstance3D:
		_add_bodies(node, (node as MeshInstance3D).mesh, [Transform3D.IDENTITY], layers)
	elif node is MultiMeshInstance3D:
		var multi: MultiMesh = (node as MultiMeshInstance3D).multimesh
		if multi != null:
			_add_bodies(node, multi.mesh, _Collector.instances(multi), layers)
	elif node is GridMap:
		var library: MeshLibrary = (node as GridMap).mesh_library.duplicate()
		for item: int in library.get_item_list():
			if library.get_item_shapes(item).is_empty() and library.get_item_mesh(item) != null:
				library.set_item_shapes(item, [library.get_item_mesh(item).create_trimesh_shape(), library.get_item_mesh_transform(item)])
		(node as GridMap).mesh_library = library


static func _add_bodies(parent: Node, mesh: Mesh, transforms: Array[Transform3D], layers: int) -> void:
	if mesh == null:
		return
	var faces: PackedVector3Array = mesh.get_faces()
	for at: Transform3D in transforms:
		# The body stays unscaled, as Godot's physics is less exact on a scaled one.
		var world: Transform3D = (parent as Node3D).global_transform * at
		var points: PackedVector3Array = world * faces
		if world.basis.determinant() < 0.0:
			points.reverse()
		var shape := ConcavePolygonShape3D.new()
		shape.set_faces(points)
		var body := StaticBody3D.new()
		body.top_level = true
		body.set_meta(_ADDED, true)
		body.collision_layer = layers
		body.shape_owner_add_shape(body.create_shape_owner(body), shape)
		parent.add_child(body)


static func _clear_unbaked(node: Node, motion: _Motion, unbaked: bool) -> void:
	unbaked = unbaked or Scope.excludes(node) or _Collector.moves(node)
	var left_out: bool = unbaked or motion.mover_of(node) != null
	if left_out and node is CSGShape3D and not (node as CSGShape3D).is_root_shape():
		(node as CSGShape3D).hide()
	if left_out and (node is CollisionObject3D or node is CSGShape3D or node is GridMap or Terrain.is_addon(node)) or node is SoftBody3D:
		node.set(&"collision_layer", 0)
	if node is CollisionShape3D or node is CollisionPolygon3D:
		node.set(&"disabled", left_out or node.get(&"disabled"))
	for child: Node in Scope.children(node):
		_clear_unbaked(child, motion, unbaked)
