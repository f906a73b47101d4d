@tool
extends RefCounted
## Says which branches of a scene belong to the level. The collector and the level nodes both use it, so they
## number fixtures in the same order.

## A node in this group is not baked, and nor is anything under it.
const IGNORE_GROUP: StringName = &"salient_ignore"
## A node in this group, and all that is under it, is baked even if it is transparent or seems to move.
const SOLID_GROUP: StringName = &"salient_solid"


## Whether [param node] and all that is under it stay out of the map.
static func excludes(node: Node) -> bool:
	if node is SubViewport and (node as SubViewport).own_world_3d:
		return true
	return node.is_in_group(IGNORE_GROUP) or is_client(node)


static func is_declared_solid(node: Node) -> bool:
	return node != null and (node.is_in_group(SOLID_GROUP) or is_declared_solid(node.get_parent()))


## Returns a node's children, with those that a script has added as internal. Godot's own 3D nodes
## keep their collision in the physics server and not in such children, so nothing comes twice.
static func children(node: Node) -> Array[Node]:
	return node.get_children(true)


static func is_client(node: Node) -> bool:
	var script: Script = node.get_script()
	while script != null:
		if script.get_global_name() == &"NetClient":
			return true
		script = script.get_base_script()
	return false


## Returns [param root] and the nodes under it that belong to the level, in the tree's order.
## [param with_excluded] adds the other branches, whose scripts may still act on the level.
static func nodes(root: Node, with_excluded: bool = false) -> Array[Node]:
	var found: Array[Node] = []
	var pending: Array[Node] = [root]
	while not pending.is_empty():
		var node: Node = take_next(pending, with_excluded)
		if node != null:
			found.append(node)
	return found


## One step of [method nodes]: replaces the last of [param pending] with its children, and returns it. Returns null if
## it does not belong to the level, or has been freed since it was listed.
static func take_next(pending: Array[Node], with_excluded: bool = false) -> Node:
	var last: Variant = pending.pop_back()
	if not is_instance_valid(last):
		return null
	var node: Node = last
	if is_client(node) if with_excluded else excludes(node):
		return null
	var next: Array[Node] = children(node)
	next.reverse()
	pending.append_array(next)
	return node
