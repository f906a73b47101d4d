@tool
extends EditorNode3DGizmoPlugin
## Draws the lines that each level node asks for, and handles that resize boxes and ladders.

const _Box := preload("../nodes/box.gd")
const _Ladder := preload("../nodes/ladder.gd")
const _LevelNode := preload("../nodes/level_node.gd")
const Teams := preload("../client/teams.gd")

## Strong enough to show on the white of a CSG shape that has no material.
const COLORS: Dictionary[String, Color] = {
	"spawn0": Color("12b048"), "spawn1": Color("1f6fff"), "spawn2": Color("f0281e"), "ladder": Color("d9a300"),
	"trigger": Color("00a8c4"), "sector": Color("a53df0"), "mover": Color("ff7700"), "vehicle": Color("7d9c00"),
	"destructible": Color("f02880"), "water": Color("0d5fb8"),
}
const FILL_ALPHA: float = 0.2
## A box has a handle on each face.
const FACES: Array[Vector3] = [Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN, Vector3.BACK, Vector3.FORWARD]

var _materials: Dictionary[Color, StandardMaterial3D] = {}
# The node's transform and size when the drag began.
var _start: Transform3D
var _start_size: Vector3


func _init() -> void:
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Salient"


func _has_gizmo(node: Node3D) -> bool:
	var script: Script = node.get_script()
	return node is _LevelNode and script.is_tool()


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node: _LevelNode = gizmo.get_node_3d()
	if not node.is_inside_tree():
		return
	var fields: Dictionary = node._fields()
	var lines: PackedVector3Array = node._salient_lines()
	var team: int = fields.get("team", 0)
	var color: Color = COLORS.get("%s%s" % [fields["kind"], fields.get("team", "")], Teams.COLORS[team])
	gizmo.add_lines(lines, _material(color))
	gizmo.add_collision_segments(lines)
	var fill: Mesh = node._salient_fill()
	if fill != null:
		gizmo.add_mesh(fill, _material(Color(color, FILL_ALPHA)), node._salient_fill_pose())

	var handles := PackedVector3Array()
	if node is _Box:
		for face: Vector3 in FACES:
			handles.append(face * (node as _Box).size / 2.0)
		if fields["kind"] in ["mover", "destructible"]: # so that a click on the plain box selects it
			gizmo.add_collision_triangles(_LevelNode._box_mesh((node as _Box).size).generate_triangle_mesh())
	elif node is _Ladder:
		handles.append(Vector3.UP * (node as _Ladder).height)
	if not handles.is_empty():
		gizmo.add_handles(handles, get_material("handles", gizmo), [])


# create_material would fade the lines of an unselected node, and most of these nodes show nothing else.
func _material(color: Color) -> StandardMaterial3D:
	if not _materials.has(color):
		var material := StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.albedo_color = color
		material.disable_fog = true
		if color.a < 1.0:
			material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_materials[color] = material
	return _materials[color]


func _get_handle_name(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> String:
	return "Size" if gizmo.get_node_3d() is _Box else "Height"


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_get_handle_name(gizmo, id, secondary).to_lower())


func _begin_handle_action(gizmo: EditorNode3DGizmo, _id: int, _secondary: bool) -> void:
	var node: Node3D = gizmo.get_node_3d()
	_start = node.global_transform
	_start_size = (node as _Box).size if node is _Box else Vector3.ZERO


func _set_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, point: Vector2) -> void:
	const FAR: float = 4096.0
	const STEP: float = 0.05
	var node: Node3D = gizmo.get_node_3d()
	var axis: Vector3 = FACES[id] if node is _Box else Vector3.UP
	var eye: Vector3 = camera.project_ray_origin(point)
	var local: Transform3D = _start.affine_inverse()
	var nearest: PackedVector3Array = Geometry3D.get_closest_points_between_segments(
			-axis * FAR, axis * FAR, local * eye, local * (eye + camera.project_ray_normal(point) * FAR))
	# The opposite face stays where it is.
	var was: float = _start_size.dot(axis.abs())
	var length: float = maxf(STEP, snappedf(nearest[0].dot(axis) + was / 2.0, STEP))
	if node is _Box:
		(node as _Box).size = _start_size + axis.abs() * (length - was)
		node.global_position = _start * (axis * (length - was) / 2.0)
	else:
		(node as _Ladder).height = length


func _commit_handle(gizmo: EditorNode3DGizmo, id: int, secondary: bool, restore: Variant, cancel: bool) -> void:
	var node: Node3D = gizmo.get_node_3d()
	var property: String = _get_handle_name(gizmo, id, secondary).to_lower()
	if cancel:
		node.set(property, restore)
		node.global_position = _start.origin
		return
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Resize %s" % node.name, UndoRedo.MERGE_DISABLE, node)
	history.add_do_property(node, property, node.get(property))
	history.add_do_property(node, &"global_position", node.global_position)
	history.add_undo_property(node, property, restore)
	history.add_undo_property(node, &"global_position", _start.origin)
	history.commit_action()
