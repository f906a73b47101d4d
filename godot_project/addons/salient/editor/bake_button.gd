@tool
extends Button
## Bakes the edited scene, and knows whether its map is stale. It keeps the report and the overlay up to date.

const _BakeJob := preload("bake_job.gd")
const Command := preload("../bake/command.gd")
const _Overlay := preload("overlay.gd")
const _Report := preload("report.gd")

## EDITED is a scene that has changed since its map was found fresh, and has not been checked again.
enum _State { UNBAKED, FRESH, EDITED, STALE, BAKING }

const ICONS: Array[StringName] = [&"Bake", &"StatusSuccess", &"Bake", &"StatusWarning", &"Progress1"]
const TEXTS: Array[String] = ["Bake Map", "Bake Map", "Bake Map", "Bake Map (stale)", "Baking..."]
const TIPS: Array[String] = [
	"Bake this scene into a map for a Salient server.",
	"The map matches this scene.",
	"The map may not match this scene. Saving checks that.",
	"The map does not match this scene. Play bakes it too.",
	"Show how far the bake has got.",
]
const NOTICES: Array[String] = [
	"Checking whether the navigation mesh is up to date.",
	"",
	"The scene has been edited, so the navigation mesh may be out of date.",
	"The navigation mesh is out of date. Press Bake Map.",
	"Baking. This is the last bake's navigation mesh.",
]

var state: _State = _State.UNBAKED

var _report: _Report
var _overlay: _Overlay
# The bake or check that is running.
var _job: _BakeJob
# The scene that the state is of.
var _scene: String = ""
var _frames_to_check: int = 0
# The modification time of the map when the state was last set.
var _judged_time: int = 0


func _init(report: _Report, overlay: _Overlay) -> void:
	name = "SalientBake"
	theme_type_variation = &"FlatButton"
	focus_mode = Control.FOCUS_NONE
	_report = report
	_overlay = overlay
	text = TEXTS[state]
	tooltip_text = TIPS[state]
	pressed.connect(bake)
	_report.cancel_pressed.connect(cancel)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_on_edited)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_on_edited)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		icon = get_theme_icon(ICONS[state], &"EditorIcons")
	elif what == NOTIFICATION_APPLICATION_FOCUS_IN and _job == null and _map_time() != _judged_time:
		check() # Play may have baked it.
	elif what == NOTIFICATION_PREDELETE and _job != null:
		_job.cancel()


func bake() -> void:
	var level: Node = EditorInterface.get_edited_scene_root()
	_report.wanted.emit()
	if state == _State.BAKING:
		return
	if level == null or level.scene_file_path.is_empty():
		_report.show_message("Map Not Baked", "Save the scene first. Its map goes beside it, under the same name.")
		return
	_frames_to_check = 0
	_scene = level.scene_file_path
	_report.show_message("Baking", "")
	_replace_job(_BakeJob.new(level, false))
	_show(_State.BAKING)


## Stops the bake or the check that is running.
func cancel() -> void:
	if state == _State.BAKING:
		_report.show_message("Bake Cancelled", "The map is as it was.")
	_replace_job(null)
	_show(_State.EDITED if _map_time() != 0 else _State.UNBAKED)


## Finds out whether the edited scene still gives the map that is beside it.
func check() -> void:
	_frames_to_check = 3 # Wait a few frames, as CSG builds its meshes late.
	if state != _State.BAKING:
		_replace_job(null)
	_show_preview(false)


func _on_edited() -> void:
	if _job != null and _job.scene == _edited_scene():
		_job.note_edit()
	if state == _State.FRESH:
		_show(_State.EDITED)


func _process(_delta: float) -> void:
	if _frames_to_check > 0 and state != _State.BAKING:
		_frames_to_check -= 1
		if _frames_to_check == 0:
			_start_check()
	if _job == null:
		return
	if _job.advance():
		_finish()
	else:
		_report.show_progress(_job.progress, _job.is_check)


func _start_check() -> void:
	var has_map: bool = _map_time() != 0
	if _edited_scene() != _scene:
		_scene = _edited_scene()
		_report.show_message("", "" if has_map else "This scene has no map. Press Bake Map, in the 3D toolbar.")
		_show(_State.UNBAKED)
	if has_map:
		_replace_job(_BakeJob.new(EditorInterface.get_edited_scene_root(), true))
	else:
		_show(_State.UNBAKED)


func _replace_job(job: _BakeJob) -> void:
	if _job != null:
		_job.cancel()
	_job = job
	_report.hide_progress()


func _finish() -> void:
	var job: _BakeJob = _job
	_replace_job(null)
	# A check may write the preview too, and a file's time is only in whole seconds.
	_show_preview(not job.lines["baking"].is_empty() and job.failure.is_empty())
	_report.show_result(job)
	if job.scene != _edited_scene():
		_toast("%s: %s" % [job.scene.get_file(), job.failure if job.failure else "its map has been baked."], job.failure.is_empty())
	elif job.is_check and job.failure and state != _State.STALE:
		_toast("The map of %s is stale. Press Bake Map, or Play." % job.scene.get_file(), false)
	_judged_time = _map_time()
	if job.failure:
		_show(_State.STALE if _judged_time != 0 else _State.UNBAKED)
	else:
		_show(_State.EDITED if job.is_outdated else _State.FRESH)


func _show_preview(is_new: bool) -> void:
	_overlay.show_file(Command.preview_path(EditorInterface.get_edited_scene_root()) if _map_time() != 0 else "", is_new)


static func _toast(message: String, is_good: bool) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_INFO if is_good else EditorToaster.SEVERITY_WARNING)


static func _edited_scene() -> String:
	var level: Node = EditorInterface.get_edited_scene_root()
	return level.scene_file_path if level != null else ""


# Returns zero if the edited scene has no map.
static func _map_time() -> int:
	var map: String = Command.map_path(EditorInterface.get_edited_scene_root()) if _edited_scene() else ""
	return FileAccess.get_modified_time(map) if FileAccess.file_exists(map) else 0


func _show(new_state: _State) -> void:
	state = new_state
	icon = get_theme_icon(ICONS[state], &"EditorIcons")
	text = TEXTS[state]
	tooltip_text = TIPS[state]
	_overlay.notice = NOTICES[state]
	_report.set_fresh(state == _State.FRESH)
