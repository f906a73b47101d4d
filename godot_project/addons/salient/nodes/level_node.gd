@tool
extends Node3D
## The base of the nodes that become a map's spawn points and fixtures.
##
## The simulation keeps them upright, so only a node's position, scale and rotation about Y count. Meshes
## under one are only visuals, and are not solid.

const _MAX_COORDINATE: float = 1_000_000.0
const _MAX_NAME_BYTES: int = 64

# Its transform when it entered a game's tree, and whether the bake uses that instead of the current one.
var _first_placement: Transform3D
var _keeps_first_placement: bool = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY or what == NOTIFICATION_CHILD_ORDER_CHANGED and is_node_ready():
		_salient_redraw()
	elif not Engine.is_editor_hint():
		if what == NOTIFICATION_POST_ENTER_TREE:
			_first_placement = global_transform
	elif what == NOTIFICATION_ENTER_TREE:
		set_notify_transform(true)
	elif what == NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_PATH_RENAMED:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if is_inside_tree():
		for text: String in _salient_flaws() + _faults():
			warnings.append(text[0].to_upper() + text.substr(1) + ".")
	return warnings


# What the collector stores of this node.
func _salient_marker() -> Dictionary:
	var at: Transform3D = _placement()
	return _fields().merged({"at": at.origin, "yaw": _yaw()})


# The collector calls this if a script or an animation moves the node, so that every bake gives the same map.
func _salient_keep_first_placement() -> void:
	_keeps_first_placement = not Engine.is_editor_hint()


# The ways in which the map will differ from what the editor shows. The bake warns of these too.
func _salient_flaws() -> PackedStringArray:
	if _placement().basis.y.normalized().dot(Vector3.UP) < 0.9999:
		return ["it is tilted, but the map keeps it upright; turn it only about Y"]
	return []


# The lines of its gizmo, as pairs of points in its own space.
func _salient_lines() -> PackedVector3Array:
	return []


# A mesh for its gizmo to tint, or null. _salient_fill_pose is its transform in the node's space.
func _salient_fill() -> Mesh:
	return null


func _salient_fill_pose() -> Transform3D:
	return Transform3D.IDENTITY


# Updates the plain model of a node that has one. It is called when the node is ready, and after each change of its
# properties or its children.
func _salient_redraw() -> void:
	pass


func _fields() -> Dictionary:
	return {}


# The problems that are likely to fail the bake or the match.
func _faults() -> PackedStringArray:
	var away: Vector3 = _placement().origin.abs()
	if away[away.max_axis_index()] > _MAX_COORDINATE:
		return ["it is not within %d km of the origin" % (_MAX_COORDINATE / 1000.0)]
	return []


func _placement() -> Transform3D:
	return _first_placement if _keeps_first_placement else global_transform


func _yaw() -> float:
	var back: Vector3 = _placement().basis.z
	return atan2(back.x, back.z)


func _scaled(lengths: Vector3) -> Vector3:
	return lengths * _placement().basis.get_scale().abs()


func _changed() -> void:
	update_gizmos()
	update_configuration_warnings()
	if is_node_ready():
		_salient_redraw()


static func _box_mesh(size: Vector3) -> Mesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


static func _box_lines(size: Vector3, at := Transform3D.IDENTITY) -> PackedVector3Array:
	var lines := PackedVector3Array()
	for corner: int in 8:
		for axis: int in [1, 2, 4]:
			if corner & axis == 0:
				for end: int in [corner, corner | axis]:
					lines.append(at * AABB(-size / 2.0, size).get_endpoint(end))
	return lines


static func _arrow_lines(from: Vector3, to: Vector3) -> PackedVector3Array:
	var back: Vector3 = (from - to).limit_length(0.25)
	var side: Vector3 = back.cross(Vector3.UP if absf(back.normalized().y) < 0.9 else Vector3.BACK) / 2.0
	return [from, to, to, to + back + side, to, to + back - side]
