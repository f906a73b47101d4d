extends RefCounted
## Casts rays at a scene with Godot's own physics, for [code]salient verify[/code].

const Collector := preload("collector.gd")
const Motion := preload("motion.gd")
const Scope := preload("scope.gd")


## [param rays] has a start and an end for each. Returns each one's distance, or -1 for a miss.
## [param collector] has collected [param level], and says which meshes need collision.
static func cast(level: Node, collector: Collector, rays: PackedVector3Array) -> PackedFloat32Array:
	for node: Node3D in collector.bare:
		_make_solid(node, collector.layers)
	_clear_unbaked(level, collector.motion, false)
	for frame: int in 2:
		await level.get_tree().process_frame
		await level.get_tree().physics_frame
	var space: PhysicsDirectSpaceState3D = level.get_viewport().find_world_3d().direct_space_state
	var distances := PackedFloat32Array()
	for i: int in range(0, rays.size(), 2):
		var hit: Dictionary = space.intersect_ray(PhysicsRayQueryParameters3D.create(rays[i], rays[i + 1], collector.layers))
		var at: Vector3 = hit.get("position", Vector3.ZERO)
		distances.append(-1.0 if hit.is_empty() else rays[i].distance_to(at))
	return distances


static func _make_solid(node: Node3D, layers: int) -> void:
	if node is CSGShape3D:
		(node as CSGShape3D).collision_layer = layers
		(node as CSGShape3D).use_collision = true
	elif node is MeshInstance3D:
		_add_bodies(node, (node as MeshInstance3D).mesh, [Transform3D.IDENTITY], layers)
	elif node is MultiMeshInstance3D:
		var multi: MultiMesh = (node as MultiMeshInstance3D).multimesh
		if multi != null:
			_add_bodies(node, multi.mesh, Collector.instances(multi), layers)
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
		body.collision_layer = layers
		body.shape_owner_add_shape(body.create_shape_owner(body), shape)
		parent.add_child(body)


static func _clear_unbaked(node: Node, motion: Motion, unbaked: bool) -> void:
	unbaked = unbaked or Scope.excludes(node) or Collector.moves(node)
	var left_out: bool = unbaked or motion.mover_of(node) != null
	if left_out and node is CSGShape3D and not (node as CSGShape3D).is_root_shape():
		(node as CSGShape3D).hide()
	if left_out and (node is CollisionObject3D or node is CSGShape3D or node is GridMap) or node is SoftBody3D:
		node.set(&"collision_layer", 0)
	if node is CollisionShape3D or node is CollisionPolygon3D:
		node.set(&"disabled", left_out or node.get(&"disabled"))
	for child: Node in Scope.children(node):
		_clear_unbaked(child, motion, unbaked)
