@tool
extends RefCounted
## Walks a scene and decides what is solid. The editor, Play and [code]salient bake[/code] all use it.
##
## The scene must have been in the tree for a frame, as CSG builds its meshes late. The command runs these
## scripts in projects that lack the addon, so they recognize level nodes by their methods, not their classes.

const Collection := preload("collection.gd")
const Geometry := preload("geometry.gd")
const _Motion := preload("motion.gd")
const Scope := preload("scope.gd")
const Terrain := preload("terrain.gd")
const Visibility := preload("visibility.gd")

## How a node is baked, as decided by its ancestors.
enum _Role {
	SCENERY, ## Its colliders and its bare meshes are solid.
	VISUAL, ## Its meshes are only the visuals of something else. Its colliders are solid.
	MOVING, ## It is carried by something that moves, so none of it is solid.
}

## The metadata of a glTF node whose name makes it a marker. It holds that name as the file has it.
const MARKED_NAME: StringName = &"salient_marked_name"
## How many instances of a MultiMesh, or cells of a GridMap, one step reads.
const _BATCH: int = 500

## The collision layers that are baked.
var layers: int = 0xffffffff
## The nodes that have no collision, and were made solid as they are drawn.
var bare: Array[Node3D] = []
## What moves in the scene. If this is not set, the collector works it out.
var motion: _Motion
## False for a glTF file, whose author cannot put a node in a group.
var has_groups: bool = true
## How many nodes have been collected, and how many there are.
var visited_count: int = 0
var node_count: int = 0

static var _generated_name := RegEx.create_from_string(r"@(\w+)@\d+")

var _collection := Collection.new()
var _geometry := Geometry.new(_collection)
var _terrain := Terrain.new(_collection, _geometry)
var _visibility := Visibility.new()
var _listed_movers: Dictionary[Node, bool] = {}
var _root: Node
var _bare_meshes: bool = true
var _settings: Node
## The nodes that have yet to be searched for bake settings.
var _unsearched: Array[Node] = []
## The nodes that have yet to be collected, the next one last, each with its role.
var _unvisited: Array[Array] = []
## What is left to do of a large node, in order.
var _batches: Array[Callable] = []


## Collects [param root] into [param file], for the command to read.
func save(root: Node, map_name: String, file: String) -> Error:
	begin(root)
	while step():
		pass
	return write(map_name, file)


## Begins to do what [method save] does, in steps. Call [method step] until it returns false, and then [method write].
func begin(root: Node) -> void:
	_root = root
	if motion == null:
		motion = _Motion.new(root, false)
	_collection.is_gltf = not has_groups
	_unsearched = [root]
	_unvisited = [[root, _Role.SCENERY]]


## Does a little of the work, and returns false once there is none left.
func step() -> bool:
	if motion.step():
		return true
	if not _unsearched.is_empty():
		_read_settings(Scope.take_next(_unsearched))
	elif not _batches.is_empty():
		var batch: Callable = _batches.pop_front()
		if batch.get_bound_arguments().all(_is_present):
			batch.call()
	elif not _unvisited.is_empty():
		var next: Array = _unvisited.pop_back()
		if _is_present(next[0]):
			_visit.callv(next)
	else:
		return false
	return true


## Any thread may call this.
func write(map_name: String, file: String) -> Error:
	return _collection.save(file, map_name)


# Whether a value can still be used. A tool script may remove a node between two steps.
static func _is_present(value: Variant) -> bool:
	if typeof(value) != TYPE_OBJECT:
		return true
	if not is_instance_valid(value):
		return false
	var object: Object = value
	return object is not Node or (object as Node).is_inside_tree()


## Whether [param node] is something that the game moves or destroys.
static func moves(node: Node) -> bool:
	if node.has_method(&"_salient_marker"):
		return node.has_method(&"_salient_fixture_index")
	return _Motion.is_moving_body(node)


## Returns the visible instances. A headless Godot answers get_instance_transform with the identity.
static func instances(multi: MultiMesh) -> Array[Transform3D]:
	var transforms: Array[Transform3D] = []
	if multi != null:
		_append_instances(transforms, _visible_buffer(multi), _stride_of(multi), Transform3D.IDENTITY)
	return transforms


static func _stride_of(multi: MultiMesh) -> int:
	return 12 + 4 * int(multi.use_colors) + 4 * int(multi.use_custom_data)


static func _visible_buffer(multi: MultiMesh) -> PackedFloat32Array:
	if multi == null or multi.transform_format != MultiMesh.TRANSFORM_3D:
		return PackedFloat32Array()
	var count: int = multi.instance_count if multi.visible_instance_count < 0 else multi.visible_instance_count
	return multi.buffer.slice(0, count * _stride_of(multi))


static func _append_instances(transforms: Array[Transform3D], b: PackedFloat32Array, stride: int, parent: Transform3D) -> void:
	for i: int in range(0, b.size(), stride):
		transforms.append(parent * Transform3D(
				Vector3(b[i], b[i + 4], b[i + 8]), Vector3(b[i + 1], b[i + 5], b[i + 9]),
				Vector3(b[i + 2], b[i + 6], b[i + 10]), Vector3(b[i + 3], b[i + 7], b[i + 11])))


func _read_settings(node: Node) -> void:
	if node == null:
		return
	node_count += 1
	if not node.has_method(&"_salient_settings") or not _can_call(node):
		return
	if is_instance_valid(_settings):
		_collection.warn(path_of(node), "only the first bake settings count, which are %s" % path_of(_settings))
		return
	_settings = node
	var settings: Dictionary = node.call(&"_salient_settings")
	layers = settings["layers"]
	_bare_meshes = settings["bare_meshes"]


func _visit(node: Node, role: _Role) -> void:
	if Scope.excludes(node):
		if node.is_in_group(Scope.IGNORE_GROUP):
			_collection.skip(path_of(node), "it is in the group %s" % Scope.IGNORE_GROUP)
		return
	visited_count += 1
	var inherited: _Role = role
	if node.has_meta(MARKED_NAME):
		_add_named(node as Node3D)
		role = _Role.VISUAL
	elif node.has_method(&"_salient_marker"):
		role = maxi(role, _add_marker(node)) as _Role
	elif role != _Role.MOVING:
		role = maxi(role, _add(node, role)) as _Role
	var children: Array[Node] = Scope.children(node)
	children.reverse()
	for child: Node in children:
		if child is not StaticBody3D or not Terrain.is_own_body(node, child):
			_unvisited.append([child, inherited if role == _Role.VISUAL and Terrain.is_placed_on(node, child) else role])


# Collects one node, and returns the role of its children.
func _add(node: Node, role: _Role) -> _Role:
	if Terrain.has_own_collision(node):
		_add_terrain(node)
		return _Role.VISUAL
	if node is CollisionObject3D:
		return _add_body(node as CollisionObject3D)
	if node is Camera3D:
		return _Role.VISUAL
	if node is CSGShape3D:
		_add_csg(node as CSGShape3D, role)
	elif node is GridMap:
		_add_grid(node as GridMap, role)
	elif node is SoftBody3D:
		_collection.warn(path_of(node), "a SoftBody3D moves, so it cannot be baked")
	elif node is MeshInstance3D:
		_add_mesh(node as MeshInstance3D, role)
	elif node is MultiMeshInstance3D:
		_add_multimesh(node as MultiMeshInstance3D, role)
	elif node is CollisionShape3D or node is CollisionPolygon3D:
		_check_shape(node)
	elif node is InstancePlaceholder:
		_collection.warn(path_of(node), "it is a placeholder; turn off Load as Placeholder to bake its scene")
	elif node is Node3D and ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION:
		_collection.warn(path_of(node), "%s comes from an extension, whose own geometry cannot be read; hand that over with %s() in a @tool script" % [
			node.get_class(), Terrain.METHOD])
	return _Role.SCENERY


# Whether the node's script can be called. The editor runs no script that lacks @tool, nor its base scripts.
func _can_call(node: Node) -> bool:
	var script: Script = node.get_script()
	if Engine.is_editor_hint() and not script.is_tool():
		_collection.warn(path_of(node), "the editor cannot read it, so it is left out; put @tool at the top of %s" % script.resource_path.get_file())
		return false
	return true


func _add_marker(node: Node) -> _Role:
	if not _can_call(node):
		return _Role.MOVING if moves(node) else _Role.VISUAL
	var mover: Node = motion.mover_of(node)
	if mover != null:
		node.call(&"_salient_keep_first_placement")
		_collection.warn(path_of(node), "%s, but the map keeps it where it starts" % motion.cause_of(mover))
	var marker: Dictionary = node.call(&"_salient_marker")
	if marker.has("name"):
		marker["name"] = _stable_name(str(marker["name"]))
	_collection.add_marker(path_of(node), marker)
	var flaws: PackedStringArray = node.call(&"_salient_flaws")
	for flaw: String in flaws:
		_collection.warn(path_of(node), flaw)
	return _Role.MOVING if moves(node) else _Role.VISUAL


func _add_named(node: Node3D) -> void:
	var mesh: Mesh = (node as MeshInstance3D).mesh if node is MeshInstance3D else null
	var corners: PackedVector3Array = node.global_transform * (mesh.get_faces() if mesh != null else PackedVector3Array([Vector3.ZERO]))
	_collection.add_named_marker(path_of(node), str(node.get_meta(MARKED_NAME)), corners, Geometry.material_of(mesh, 0, node))
	_collection.skip(path_of(node), "its name makes it a marker")


func _add_terrain(node: Node) -> void:
	var script: Script = Terrain.script_of(node)
	if not Terrain.is_readable(node):
		_collection.warn(path_of(node), "its collision cannot be read, so it is left out; put @tool at the top of %s" % script.resource_path.get_file())
	elif not _stays(node):
		return
	elif node.has_method(Terrain.METHOD):
		_terrain.add_handed_over(path_of(node), node)
	elif Terrain.is_colliding(node):
		var layer: int = node.get(&"collision_layer")
		if _on_layers(node, layer):
			_terrain.add_addon(path_of(node), node as Node3D)
	elif _is_bare(node as Node3D, null, _Role.SCENERY):
		_terrain.add_addon(path_of(node), node as Node3D)


func _add_body(body: CollisionObject3D) -> _Role:
	if body is Area3D:
		_collection.skip(path_of(body), "an Area3D is not solid; the server senses players with a SalientTrigger")
		return _Role.VISUAL
	if moves(body):
		_collection.warn(path_of(body), "%s moves, so it cannot be baked; see SalientDoor and SalientLift" % body.get_class())
		return _Role.MOVING
	if body.get_shape_owners().is_empty():
		return _Role.SCENERY
	if body.disable_mode == CollisionObject3D.DISABLE_MODE_REMOVE and _is_disabled(body):
		_collection.skip(path_of(body), "its process mode is Disabled")
	elif _on_layers(body, body.collision_layer):
		var near: Array[Node] = Scope.children(body)
		if body != _root:
			near.append(body.get_parent())
		var material: Material = _first_material(near, null)
		for id: int in body.get_shape_owners():
			_add_shapes(body, id, material)
	return _Role.VISUAL


func _add_shapes(body: CollisionObject3D, id: int, body_material: Material) -> void:
	var holder: Node = body.shape_owner_get_owner(id) as Node
	if holder == null:
		holder = body
	if Scope.excludes(holder):
		return
	if body.is_shape_owner_disabled(id):
		_collection.skip(path_of(holder), "it is disabled")
		return
	if not _stays(holder):
		return
	if body.shape_owner_get_shape_count(id) == 0:
		_collection.warn(path_of(holder), "it has no shape")
	var at: Transform3D = body.global_transform * body.shape_owner_get_transform(id)
	var material: Material = _first_material(Scope.children(holder), body_material)
	for i: int in body.shape_owner_get_shape_count(id):
		_geometry.add_shape_instances(path_of(holder), body.shape_owner_get_shape(id, i), material, [at])


func _check_shape(node: Node) -> void:
	if node.get_parent() is not CollisionObject3D:
		_collection.warn(path_of(node), "a collision shape counts only as the child of a StaticBody3D")


func _add_csg(csg: CSGShape3D, role: _Role) -> void:
	if not csg.is_root_shape():
		return
	if csg.use_collision:
		if not _on_layers(csg, csg.collision_layer) or not _stays(csg):
			return
	elif not _is_bare(csg, _csg_mesh(csg), role):
		return
	# Hiding an operand that is left out removes it from the root's combined mesh.
	var left_out: Array[CSGShape3D] = []
	_check_csg_operands(csg, csg, left_out)
	for operand: CSGShape3D in left_out:
		operand.hide()
	if left_out:
		csg.call(&"_update_shape")
	_geometry.add_mesh_instances(path_of(csg), _csg_mesh(csg), csg, [csg.global_transform])
	for operand: CSGShape3D in left_out:
		operand.show()


# Adds to [param left_out] the operands under [param shape] that move or are ignored, and warns of transparent
# ones.
func _check_csg_operands(root: CSGShape3D, shape: CSGShape3D, left_out: Array[CSGShape3D]) -> void:
	if not root.use_collision and shape.operation != CSGShape3D.OPERATION_SUBTRACTION:
		var material: Material = root.material_override if shape == root and root.material_override != null else shape.get(&"material")
		_warn_if_transparent(shape, [material], path_of(shape))
	for child: Node in shape.get_children():
		var operand := child as CSGShape3D
		if operand == null or not operand.visible:
			continue
		if Scope.excludes(operand) or not _stays(operand):
			left_out.append(operand)
		else:
			_check_csg_operands(root, operand, left_out)


static func _csg_mesh(csg: CSGShape3D) -> Mesh:
	var built: Array = csg.get_meshes()
	return null if built.is_empty() else built[1]


func _add_mesh(node: MeshInstance3D, role: _Role) -> void:
	if not _is_bare(node, node.mesh, role):
		return
	if node.skin != null:
		_collection.warn(path_of(node), "a skinned mesh moves, so it cannot be baked")
	else:
		_geometry.add_mesh_instances(path_of(node), node.mesh, node, [node.global_transform])


func _add_multimesh(node: MultiMeshInstance3D, role: _Role) -> void:
	if not _is_bare(node, node.multimesh.mesh if node.multimesh != null else null, role):
		return
	var buffer: PackedFloat32Array = _visible_buffer(node.multimesh)
	if buffer.is_empty():
		var headless: bool = DisplayServer.get_name() == "headless"
		_collection.warn(path_of(node), "it has no 3D instances" + ("; headless, only those set through MultiMesh.buffer count" if headless else ""))
		return
	var transforms: Array[Transform3D] = []
	var stride: int = _stride_of(node.multimesh)
	for first: int in range(0, buffer.size(), _BATCH * stride):
		_batches.append(_append_instances.bind(transforms, buffer.slice(first, first + _BATCH * stride), stride, node.global_transform))
	# The collection reads the transforms only when it is saved.
	_geometry.add_mesh_instances(path_of(node), node.multimesh.mesh, node, transforms)


func _add_grid(grid: GridMap, role: _Role) -> void:
	var library: MeshLibrary = grid.mesh_library
	if library == null:
		_collection.warn(path_of(grid), "it has no MeshLibrary")
		return
	if not _on_layers(grid, grid.collision_layer) or not _stays(grid):
		return
	# Sorted, so that the order of painting does not change the map.
	var used: Array[Vector3i] = grid.get_used_cells()
	used.sort()
	var cells: Dictionary[int, Array] = {}
	for first: int in range(0, used.size(), _BATCH):
		_batches.append(_read_cells.bind(grid, used.slice(first, first + _BATCH), cells))
	_batches.append(_add_items.bind(grid, library, role, cells))


# Adds the transform of each of some cells to those of its item.
static func _read_cells(grid: GridMap, used: Array[Vector3i], cells: Dictionary[int, Array]) -> void:
	for cell: Vector3i in used:
		var at := Transform3D(grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale), grid.map_to_local(cell))
		var of_item: Array = cells.get_or_add(grid.get_cell_item(cell), [])
		of_item.append(grid.global_transform * at)


func _add_items(grid: GridMap, library: MeshLibrary, role: _Role, cells: Dictionary[int, Array]) -> void:
	for item: int in cells:
		var path: String = "%s (item %d)" % [path_of(grid), item]
		if item not in library.get_item_list():
			_collection.warn(path, "its MeshLibrary has no such item")
			continue
		var mesh: Mesh = library.get_item_mesh(item)
		var shapes: Array = library.get_item_shapes(item)
		for i: int in range(0, shapes.size(), 2):
			var shape: Shape3D = shapes[i]
			var offset: Transform3D = shapes[i + 1]
			_geometry.add_shape_instances(path, shape, Geometry.material_of(mesh, 0, grid), _offset(cells[item], offset))
		if not shapes.is_empty():
			continue
		if library.get_item_mesh_cast_shadow(item) == RenderingServer.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
			_collection.skip(path, "it only casts shadows, and has no collision")
		elif _is_bare(grid, mesh, role, path):
			_geometry.add_mesh_instances(path, mesh, grid, _offset(cells[item], library.get_item_mesh_transform(item)))


static func _offset(transforms: Array, by: Transform3D) -> Array[Transform3D]:
	var moved: Array[Transform3D] = []
	for at: Transform3D in transforms:
		moved.append(at * by)
	return moved


# Whether a node that has no collision in Godot is baked as it is drawn.
func _is_bare(node: Node3D, mesh: Mesh, role: _Role, path: String = path_of(node)) -> bool:
	if role != _Role.SCENERY:
		return false
	for child: Node in Scope.children(node):
		if child is StaticBody3D and not (child as StaticBody3D).get_shape_owners().is_empty():
			return false
	if not _bare_meshes:
		_collection.skip(path, "it has no collision, and the bake settings leave out bare meshes")
		return false
	if not node.is_visible_in_tree():
		_collection.skip(path, "it is hidden and has no collision")
		return false
	var materials: Array[Material] = Geometry.materials_of(mesh, node)
	var why_unseen: String = Visibility.why_unseen(node, materials)
	if why_unseen:
		_collection.skip(path, why_unseen + ", and has no collision")
		return false
	if not _stays(node):
		return false
	if node is not CSGShape3D:
		_warn_if_transparent(node, materials, path)
	if bare.is_empty() or bare[-1] != node: # A GridMap calls this once for each item.
		bare.append(node)
	return true


# Whether a node stays still. If not, this warns once of the node that moves it.
func _stays(node: Node) -> bool:
	var mover: Node = motion.mover_of(node)
	if mover != null and not _listed_movers.has(mover):
		_listed_movers[mover] = true
		_collection.warn(path_of(mover), "%s, so it is left out. If that is right, add it to the group %s; if it stays still, to %s; for a solid that moves, use a SalientDoor or a SalientLift" % [
			motion.cause_of(mover), Scope.IGNORE_GROUP, Scope.SOLID_GROUP])
	return mover == null


func _warn_if_transparent(node: Node3D, materials: Array[Material], path: String) -> void:
	if not _visibility.is_transparent(node, materials) or Scope.is_declared_solid(node):
		return
	var steps: String = "If it is glass, add it to the group %s; if it is water or foliage, to %s" % [Scope.SOLID_GROUP, Scope.IGNORE_GROUP]
	if not has_groups:
		steps = "That is right for glass; if it is water or foliage, leave it out of the file"
	elif node is GridMap:
		steps = "If it is glass, give the item a shape; if it is water or foliage, paint it in a GridMap in the group %s" % Scope.IGNORE_GROUP
	_collection.warn(path, "it is transparent and has no collision, and was made solid. " + steps)


func _on_layers(node: Node, of_node: int) -> bool:
	if of_node & layers == 0:
		_collection.skip(path_of(node), "it is on no collision layer that is baked")
	return of_node & layers != 0


# can_process is of no use here, as it is also false in a paused game and in the editor.
func _is_disabled(node: Node) -> bool:
	while node != _root and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node.process_mode == Node.PROCESS_MODE_DISABLED


# Returns the material of the first mesh among some nodes, which gives a collision shape its colour.
static func _first_material(nodes: Array[Node], otherwise: Material) -> Material:
	for node: Node in nodes:
		if node is MeshInstance3D:
			return Geometry.material_of((node as MeshInstance3D).mesh, 0, node)
	return otherwise


## Returns the path by which the bake's messages name a node.
func path_of(node: Node) -> String:
	return _stable_name(String(node.name) if node == _root else String(_root.get_path_to(node)))


# Strips the number that Godot gives to an unnamed node, as it differs from run to run.
static func _stable_name(text: String) -> String:
	return _generated_name.sub(text, "$1", true)
