@tool
extends RefCounted
## Says which branches of a scene belong to the level. The collector and the level nodes both ask
## here, so they count fixtures alike.

## A node in this group is not baked, and nor is anything under it.
const IGNORE_GROUP: StringName = &"salient_ignore"


## Whether [param node] and all that is under it stay out of the map.
static func excludes(node: Node) -> bool:
	if node is SubViewport and (node as SubViewport).own_world_3d:
		return true
	return node.is_in_group(IGNORE_GROUP) or is_client(node)


static func is_client(node: Node) -> bool:
	var script: Script = node.get_script()
	while script != null:
		if script.get_global_name() == &"NetClient":
			return true
		script = script.get_base_script()
	return false


## Returns [param root] and the nodes under it that belong to the level, in the tree's order.
static func nodes(root: Node) -> Array[Node]:
	var found: Array[Node] = []
	var pending: Array[Node] = [root]
	while not pending.is_empty():
		var node: Node = pending.pop_back()
		if not excludes(node):
			found.append(node)
			var children: Array[Node] = node.get_children()
			children.reverse()
			pending.append_array(children)
	return found
