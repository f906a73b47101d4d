@tool
extends VBoxContainer
## The Salient Map panel: a bake's progress, what it made, a key to the overlay's colours, and the bake's warnings.

const _BakeJob := preload("bake_job.gd")
const FoundSpawns := preload("found_spawns.gd")
const _NavigationView := preload("../debug/navigation_view.gd")
const Rows := preload("report_rows.gd")

## The panel should be opened.
signal wanted
signal cancel_pressed

## The names in the key, where a kind's own is not enough.
const KEY_NAMES: Dictionary[String, String] = {
	"reachable": "Ground", "unreachable": "Cannot Be Reached", "spawn": "Found Spawns", "trigger": "Pad or Teleporter",
}

var title: String:
	get:
		return _title.text

var _view: _NavigationView
var _title := Label.new()
var _key := HFlowContainer.new()
var _convert := Button.new()
var _progress := HBoxContainer.new()
var _stage := Label.new()
var _bar := ProgressBar.new()
var _summary := RichTextLabel.new()
var _diagnostics := Rows.new()


func _init(view: _NavigationView) -> void:
	name = "SalientReport"
	custom_minimum_size.y = 180.0 * EditorInterface.get_editor_scale()
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_view = view
	_view.opened.connect(_update_key)
	_add_heading()
	_add_progress()
	var columns := HSplitContainer.new()
	add_child(columns)
	columns.size_flags_vertical = Control.SIZE_EXPAND_FILL
	for column: Control in [_summary, _diagnostics]:
		column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		columns.add_child(column)
	_diagnostics.size_flags_stretch_ratio = 1.3
	_summary.selection_enabled = true
	_update_key()
	show_message("", "This scene has no map. Press Bake Map, in the 3D toolbar.")


func _add_heading() -> void:
	var heading := HBoxContainer.new()
	add_child(heading)
	for part: Control in [_title, _key, _convert]:
		heading.add_child(part)
		part.size_flags_vertical = Control.SIZE_SHRINK_BEGIN
	_title.theme_type_variation = &"HeaderSmall"
	_key.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for kind: String in _NavigationView.COLORS.keys() + [_NavigationView.SPAWN_KIND]:
		var box := CheckBox.new()
		box.name = kind
		box.text = KEY_NAMES.get(kind, kind.capitalize())
		box.icon = _swatch(_NavigationView.COLORS[kind]) if _NavigationView.COLORS.has(kind) else null
		box.flat = true
		box.button_pressed = true
		for item: StringName in [&"icon_pressed_color", &"icon_hover_pressed_color"]:
			box.add_theme_color_override(item, Color.WHITE)
		box.toggled.connect(func(shown: bool) -> void: _view.set_kind_visible(kind, shown))
		_key.add_child(box)
	_convert.text = "Make Spawn Nodes"
	_convert.tooltip_text = "Add a SalientSpawnPoint for each found spawn point, to move or delete. The map must be up to date."
	_convert.pressed.connect(func() -> void: FoundSpawns.add_nodes(EditorInterface.get_edited_scene_root(), _view.spawns))


func _add_progress() -> void:
	var cancel := Button.new()
	cancel.text = "Cancel"
	cancel.pressed.connect(cancel_pressed.emit)
	_stage.custom_minimum_size.x = 320.0 * EditorInterface.get_editor_scale()
	_bar.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_bar.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	for part: Control in [_stage, _bar, cancel]:
		_progress.add_child(part)
	_progress.hide()
	add_child(_progress)


static func _swatch(color: Color) -> Texture2D:
	var side: int = roundi(12.0 * EditorInterface.get_editor_scale())
	var image: Image = Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


func _update_key() -> void:
	for box: CheckBox in _key.get_children():
		box.visible = _view.counts.has(String(box.name))
	_convert.visible = not _view.spawns.is_empty()


## Says whether the map matches the edited scene.
func set_fresh(is_fresh: bool) -> void:
	_convert.disabled = not is_fresh


## [param text] is a stage, and may end in a percentage.
func show_progress(text: String, is_check: bool) -> void:
	var stage: String = text.get_slice(": ", 0)
	_stage.text = "Checking: " + stage if is_check else stage.left(1).to_upper() + stage.substr(1)
	_bar.show_percentage = text.ends_with("%")
	_bar.value = text.get_slice(": ", 1).to_int()
	_progress.show()


func hide_progress() -> void:
	_progress.hide()


func show_message(heading: String, text: String) -> void:
	_title.text = heading
	_summary.text = text
	_diagnostics.clear()
	_diagnostics.hide()


func show_result(job: _BakeJob) -> void:
	var summary: String = "\n".join(job.lines["summary"].map(_as_sentence))
	if job.failure.is_empty():
		show_message("Map Baked", summary)
	elif job.is_check:
		show_message("Map Is Stale", "Press Bake Map, or Play." + ("\nThe last bake:\n" + summary if summary else ""))
	else:
		show_message("Map Not Baked", job.failure)
	_diagnostics.scene = job.scene
	if not job.is_check and _diagnostics.node_of(job.failure) != null:
		_diagnostics.add_rows([job.failure], &"StatusError")
	_diagnostics.add_rows(job.lines["warning"], &"StatusWarning")
	if summary:
		_diagnostics.add_rows(FoundSpawns.describe(_view.spawns), &"Marker3D")
	_diagnostics.add_rows(job.lines["omitted"].map(func(text: String) -> String: return text + " (left out)"), &"GuiVisibilityHidden")
	_diagnostics.visible = _diagnostics.get_root() != null


# The command lines up its summary in two columns, for a terminal's font.
static func _as_sentence(line: String) -> String:
	var label: String = line.get_slice(" ", 0)
	return "%s: %s" % [label.capitalize(), line.trim_prefix(label).strip_edges()]
