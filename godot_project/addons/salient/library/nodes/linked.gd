@tool
extends "res://addons/salient/library/nodes/placed.gd"
## The base of the library's level nodes that lead to another node. It redraws the gizmo when either moves.

var _drawn := Transform3D.IDENTITY


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process_internal(Engine.is_editor_hint())
	elif what == NOTIFICATION_INTERNAL_PROCESS and _is_linked():
		var relative: Transform3D = global_transform.affine_inverse() * _link().global_transform
		if not relative.is_equal_approx(_drawn):
			_drawn = relative
			update_gizmos()


# The node that it leads to, or null.
func _link() -> Node3D:
	return null


func _is_linked() -> bool:
	return is_instance_valid(_link()) and _link().is_inside_tree() and is_inside_tree()
