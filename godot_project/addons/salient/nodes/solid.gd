@tool
extends "res://addons/salient/nodes/box.gd"
## The base of the level nodes that are solid boxes which move or break.
##
## The node's children are its look: they move with it, and none of them is baked. With no children
## it draws its box.

const _Scope := preload("../bake/scope.gd")
const _UNCOUNTED: int = -2

## The colour of the box, where it is drawn. The map stores it too.
@export_color_no_alpha var color: Color = Color(0.6, 0.5, 0.38):
	set(value):
		color = value
		_changed()

var _index: int = _UNCOUNTED
var _look: MeshInstance3D
# Where the designer put it, once _salient_show_pose has moved it; and the same from the centre of its box.
var _posed: bool = false
var _rest: Transform3D
var _from_box: Transform3D


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(_group())
	elif what == NOTIFICATION_READY or what == NOTIFICATION_CHILD_ORDER_CHANGED and is_node_ready():
		_update_look()


# Returns which of the map's movers or destructibles this node became, or -1 if it is not baked.
func _salient_fixture_index() -> int:
	if _index == _UNCOUNTED and is_inside_tree():
		_index = -1
		# All are counted at once, so that freeing one later does not shift the rest.
		var level: Node = self
		while level.get_parent() != null and level.get_parent() != get_tree().root:
			level = level.get_parent()
		var count: int = 0
		for node: Node in _Scope.nodes(level):
			if node.has_method(&"_group") and node.call(&"_group") == _group():
				if node.get(&"_index") < 0:
					node.set(&"_index", count)
				count += 1
	return maxi(_index, -1)


# Moves the node so that its box has the pose that the simulation gives it. The node keeps its scale.
func _salient_show_pose(world: Transform3D) -> void:
	if not _posed:
		_rest = global_transform
		_from_box = Transform3D(Basis(Vector3.UP, _yaw()), _rest.origin).inverse() * _rest
		_posed = true
	global_transform = world * _from_box


func _group() -> StringName:
	return &""


func _placement() -> Transform3D:
	return _rest if _posed else super()


func _salient_marker() -> Dictionary:
	return super().merged({"color": color.clamp().to_rgba32() >> 8})


func _changed() -> void:
	super()
	if is_node_ready():
		_update_look()


func _update_look() -> void:
	if _look == null:
		_look = MeshInstance3D.new()
		_look.mesh = BoxMesh.new()
		_look.material_override = StandardMaterial3D.new()
		add_child(_look, false, INTERNAL_MODE_BACK)
	_look.scale = size
	_look.visible = not get_children().any(func(child: Node) -> bool: return child is Node3D and not child.has_method(&"_salient_marker"))
	(_look.material_override as StandardMaterial3D).albedo_color = color
