@tool
extends AcceptDialog
## What a bake made, and which nodes it did not take. Choosing a row selects its node.

const MAX_ROWS: int = 1000

var _summary := Label.new()
var _diagnostics := ItemList.new()
var _scene: String = ""


func _init() -> void:
	exclusive = false
	var column := VBoxContainer.new()
	column.add_child(_summary)
	column.add_child(_diagnostics)
	add_child(column)
	_summary.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_summary.custom_minimum_size.x = 760.0 * EditorInterface.get_editor_scale()
	_summary.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_diagnostics.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_diagnostics.custom_minimum_size.y = 200.0 * EditorInterface.get_editor_scale()
	_diagnostics.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_diagnostics.item_selected.connect(_select)


func show_failure(reason: String) -> void:
	show_result("", false, [], reason)


## [param output] and [param errors] are those of [code]salient bake[/code].
func show_result(scene: String, succeeded: bool, output: PackedStringArray, errors: String) -> void:
	var rows: Dictionary[String, Array] = {"salient": [], "warning": [], "left out": []}
	for line: String in errors.split("\n", false):
		var kind: String = line.get_slice(": ", 0)
		rows[kind if rows.has(kind) else "salient"].append(line.trim_prefix(kind + ": ") if rows.has(kind) else line)

	_scene = scene
	_diagnostics.clear()
	_add_rows(rows["salient"].filter(func(text: String) -> bool: return _node_of(text) != null), &"StatusError")
	_add_rows(rows["warning"], &"StatusWarning")
	_add_rows(rows["left out"].map(func(text: String) -> String: return text + " (left out)"), &"GuiVisibilityHidden")
	_diagnostics.visible = _diagnostics.item_count > 0
	title = "Map Baked" if succeeded else "Map Not Baked"
	_summary.text = "\n".join(output if succeeded else PackedStringArray(rows["salient"]))
	_summary.add_theme_font_override(&"font", get_theme_font(&"source" if succeeded else &"main", &"EditorFonts"))
	reset_size()
	popup_centered()


func _add_rows(texts: Array, icon: StringName) -> void:
	for text: String in texts.slice(0, MAX_ROWS):
		_diagnostics.add_item(text, get_theme_icon(icon, &"EditorIcons"))
	if texts.size() > MAX_ROWS:
		_diagnostics.add_item("and %d more" % (texts.size() - MAX_ROWS), null, false)


# A row starts with a node's path, and a node's name has no colon.
func _node_of(text: String) -> Node:
	var level: Node = EditorInterface.get_edited_scene_root()
	if level == null or level.scene_file_path != _scene:
		return null
	var path: String = text.get_slice(": ", 0).get_slice(" (item ", 0)
	if path == level.name and not level.has_node(path):
		return level
	# A node that a script made may not be in the edited scene, so its nearest ancestor is used.
	while not level.has_node(path) and "/" in path:
		path = path.get_base_dir()
	return level.get_node_or_null(path)


func _select(row: int) -> void:
	var level: Node = EditorInterface.get_edited_scene_root()
	var node: Node = _node_of(_diagnostics.get_item_text(row))
	# The Scene dock does not show what is inside an instanced scene.
	while node != null and node != level and node.owner != level and not (node.owner != null and level.is_editable_instance(node.owner)):
		node = node.get_parent()
	if node != null:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
