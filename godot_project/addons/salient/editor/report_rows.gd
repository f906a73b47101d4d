@tool
extends Tree
## The bake's warnings. Choosing a row selects its node, and moves the 3D view to the place that it names. A double
## click also goes to a node whose row names no place.

const MAX_ROWS: int = 1000
## A Tree is slow to lay out wrapped text. Later rows have theirs in a tooltip.
const MAX_WRAPPED_ROWS: int = 100
const VIEW_DISTANCE_M: float = 14.0

## The file of the scene that the rows are about.
var scene: String = ""

static var _place := RegEx.create_from_string(r"\((-?[\d.]+), (-?[\d.]+), (-?[\d.]+)\)")


func _init() -> void:
	hide_root = true
	hide_folding = true
	allow_reselect = true
	item_selected.connect(_choose.bind(false))
	item_activated.connect(_choose.bind(true))


func add_rows(texts: Array, icon: StringName) -> void:
	for text: String in texts.slice(0, MAX_ROWS):
		_add_row(text).set_icon(0, get_theme_icon(icon, &"EditorIcons"))
	if texts.size() > MAX_ROWS:
		_add_row("and %d more" % (texts.size() - MAX_ROWS))


func _add_row(text: String) -> TreeItem:
	var root: TreeItem = get_root() if get_root() != null else create_item()
	var row: TreeItem = root.create_child()
	row.set_text(0, text)
	if row.get_index() < MAX_WRAPPED_ROWS:
		row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	return row


## Returns the node that a row is about, or null. A row starts with a node's path, and a node's name has no colon.
func node_of(text: String) -> Node:
	var level: Node = EditorInterface.get_edited_scene_root()
	if level == null or level.scene_file_path != scene or ": " not in text:
		return null
	var path: String = text.get_slice(": ", 0).get_slice(" (item ", 0)
	if path == level.name and not level.has_node(path):
		return level
	# A node that a script made may not be in the edited scene, so its nearest ancestor is used.
	while not level.has_node(path) and "/" in path.trim_prefix("/"):
		path = path.get_base_dir()
	return level.get_node_or_null(path)


func _choose(always_go: bool) -> void:
	var text: String = get_selected().get_text(0)
	var node: Node = node_of(text)
	var place: RegExMatch = _place.search(text, text.find(": ") + 1)
	if place != null:
		_go_to(Vector3(place.get_string(1).to_float(), place.get_string(2).to_float(), place.get_string(3).to_float()))
	elif always_go and node is Node3D:
		_go_to((node as Node3D).global_position)
	var level: Node = EditorInterface.get_edited_scene_root()
	# The Scene dock does not show what is inside an instanced scene.
	while node != null and node != level and node.owner != level and not (node.owner != null and level.is_editable_instance(node.owner)):
		node = node.get_parent()
	if node != null:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)


# The editor adopts a transform that a script gives to its camera.
static func _go_to(place: Vector3) -> void:
	EditorInterface.set_main_screen_editor("3D")
	var camera: Camera3D = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		camera.global_position = place + camera.global_basis.z * (camera.far - camera.near) / 2.0
		return
	# It looks down steeply, as a level view from there would often start inside a hill or a wall.
	camera.global_rotation = Vector3(-PI / 4.0, camera.global_rotation.y, 0.0)
	camera.global_position = place + camera.global_basis.z * VIEW_DISTANCE_M
