@tool
extends CheckBox
## The switch for the navigation mesh in the 3D viewport. Its view belongs to the editor, so nothing is added to the
## scene.

const NavigationView := preload("../debug/navigation_view.gd")

## The viewport must be drawn again.
signal notice_changed

## The render layer of the editor's own tools, which a scene's cameras and probes do not see.
const TOOL_LAYER: int = 1 << 24

var view := NavigationView.new()
## Why the mesh may be wrong, or "".
var notice: String = "":
	set(value):
		notice = value
		view.faded = not notice.is_empty()
		notice_changed.emit()

var _file: String = ""
var _file_time: int = 0


func _init() -> void:
	name = "SalientOverlay"
	flat = true
	focus_mode = Control.FOCUS_NONE
	text = "Navigation"
	tooltip_text = "Show Salient's navigation mesh and the found spawn points, as of the last bake."
	button_pressed = EditorInterface.get_editor_settings().get_project_metadata("salient", "show_navigation", true)
	toggled.connect(_on_toggled)
	view.visible = button_pressed
	view.layers = TOOL_LAYER
	view.camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()


## Shows a bake's preview file, or nothing for "". Unless [param is_new], a file that is shown already is not read
## again.
func show_file(file: String, is_new: bool = false) -> void:
	var time: int = FileAccess.get_modified_time(file) if FileAccess.file_exists(file) else 0
	if is_new or file != _file or time != _file_time:
		_file = file
		_file_time = time
		view.open(file)
		notice_changed.emit()


func draw_notice(viewport: Control) -> void:
	if notice.is_empty() or not view.visible or view.counts.is_empty():
		return
	var font: Font = get_theme_font(&"bold", &"EditorFonts")
	var font_size: int = get_theme_font_size(&"main_size", &"EditorFonts")
	var at := Vector2(font_size, viewport.size.y - font_size)
	viewport.draw_string_outline(font, at, notice, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, 6, Color.BLACK)
	viewport.draw_string(font, at, notice, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, Color.GOLD)


func _on_toggled(shown: bool) -> void:
	view.visible = shown
	EditorInterface.get_editor_settings().set_project_metadata("salient", "show_navigation", shown)
	notice_changed.emit()
