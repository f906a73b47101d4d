@tool
## Queries on the scene that a NetClient is in.

## How much of the map's width and depth a scene's geometry must span, to be taken for that map.
const SPAN_SHARE: float = 0.8


static func root_of(client: NetClient) -> Node:
	var root: Node = client
	while root.get_parent() != null and root.get_parent() is not Viewport:
		root = root.get_parent()
	return root


## Returns the scene's root if it holds the server's map, or else null. It does if the map is named
## after it, or if its geometry spans the map's and it has held no other of this server's maps.
static func holding_map(client: NetClient) -> Node:
	var root: Node = root_of(client)
	if client.map_display == NetClient.MapDisplay.NEVER:
		return root
	var map_name: String = client.get_map_name()
	if map_name == root.scene_file_path.get_file().get_basename() or client._net_session.own_map.is_empty() and _spans_map(root, client):
		client._net_session.own_map = map_name
	return root if client._net_session.own_map == map_name else null


static func _spans_map(root: Node, client: NetClient) -> bool:
	var corners: PackedVector3Array = client._link.get_map_bounds()
	var map := AABB(corners[0], corners[1] - corners[0]).grow(0.1)
	var drawn: Array[AABB] = []
	for node: Node in find_all(root, "Node3D"):
		if node is GeometryInstance3D:
			var visual := node as GeometryInstance3D
			drawn.append(visual.global_transform * visual.get_aabb())
		elif node is GridMap:
			var grid := node as GridMap
			for cell: Vector3i in grid.get_used_cells():
				drawn.append(grid.global_transform * AABB(grid.map_to_local(cell) - grid.cell_size / 2.0, grid.cell_size))
	if drawn.is_empty():
		return false
	var all: AABB = drawn[0]
	for box: AABB in drawn:
		all = all.merge(box)
	var shared: Vector3 = all.grow(0.1).intersection(map).size
	return shared.x >= map.size.x * SPAN_SHARE and shared.z >= map.size.z * SPAN_SHARE


## Returns the nodes of a class in a scene, but not those that a NetClient has made.
static func find_all(root: Node, type: String) -> Array[Node]:
	var found: Array[Node] = []
	var waiting: Array[Node] = [root]
	while not waiting.is_empty():
		var node: Node = waiting.pop_back()
		if node.is_class(type):
			found.append(node)
		waiting.append_array(node.get_children(node is not NetClient))
	return found
