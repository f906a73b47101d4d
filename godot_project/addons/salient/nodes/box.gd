@tool
extends "res://addons/salient/nodes/level_node.gd"
## The base of the level nodes that are boxes. The node's position is the centre, and its name is
## the fixture's name in the map.

const _MIN_SIZE: float = 0.002

## The size of the box, before the node's scale. Drag the gizmo's handles to change it.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size: Vector3 = _default_size():
	set(value):
		size = value.max(Vector3.ONE * _MIN_SIZE)
		_changed()


func _property_can_revert(property: StringName) -> bool:
	return property == &"size"


func _property_get_revert(property: StringName) -> Variant:
	if property == &"size":
		return _default_size()
	return null


func _default_size() -> Vector3:
	return Vector3.ONE


func _salient_marker() -> Dictionary:
	return super().merged({"name": String(name), "size": _scaled(size)})


func _salient_flaws() -> PackedStringArray:
	var flaws: PackedStringArray = super()
	var axes: Basis = _placement().basis
	if absf(axes.x.normalized().dot(axes.z.normalized())) > 0.01 or absf(axes.x.normalized().dot(axes.y.normalized())) > 0.01:
		flaws.append("it is sheared, but the map keeps it a box; scale its parents evenly")
	if String(name).to_utf8_buffer().size() > _MAX_NAME_BYTES:
		flaws.append("the map keeps only the first %d bytes of its name" % _MAX_NAME_BYTES)
	return flaws


func _salient_lines() -> PackedVector3Array:
	return _box_lines(size)


func _salient_fill() -> Mesh:
	return _box_mesh(size)
