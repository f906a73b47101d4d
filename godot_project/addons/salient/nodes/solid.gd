@tool
extends "res://addons/salient/nodes/box.gd"
## The base of the level nodes that are solid boxes which move or break.
##
## The node's children are its visuals: they move with it, and none of them is baked. With no children it
## draws its box.

const _Scope := preload("../bake/scope.gd")
const _UNCOUNTED: int = -2

## The colour of the box, where it is drawn. The map stores it too.
@export_color_no_alpha var color: Color = Color(0.6, 0.5, 0.38):
	set(value):
		color = value
		_changed()

var _index: int = _UNCOUNTED
var _visual: MeshInstance3D
# Once _salient_show_pose has moved it: its original transform, and that transform relative to its box.
var _posed: bool = false
var _rest: Transform3D
var _from_box: Transform3D


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(_group())


# Returns which of the map's movers or destructibles this node became, or -1 if it is not baked.
func _salient_fixture_index() -> int:
	if _index == _UNCOUNTED and is_inside_tree():
		_index = -1
		# All are numbered at once, so that freeing one later does not shift the rest.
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


func _salient_redraw() -> void:
	if _visual == null:
		_visual = MeshInstance3D.new()
		_visual.mesh = BoxMesh.new()
		_visual.material_override = StandardMaterial3D.new()
		add_child(_visual, false, INTERNAL_MODE_BACK)
	_visual.scale = size
	_visual.visible = not get_children().any(func(child: Node) -> bool: return child is Node3D and not child.has_method(&"_salient_marker"))
	(_visual.material_override as StandardMaterial3D).albedo_color = color
