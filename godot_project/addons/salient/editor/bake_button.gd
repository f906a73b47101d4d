@tool
extends Button
## Bakes the edited scene, and shows whether its map is stale. The work is in another process.

const Command := preload("../bake/command.gd")
const Report := preload("report.gd")

enum State { UNBAKED, FRESH, STALE, BAKING }

var state: State = State.UNBAKED

var _report := Report.new()
# The bake or check that is running, with its scene and its output.
var _command: Command
var _scene: String = ""
var _output := PackedStringArray()
var _frames_to_check: int = 0
# The modification time of the map when the state was last set.
var _judged_time: int = 0


func _init() -> void:
	name = "SalientBake"
	theme_type_variation = &"FlatButton"
	focus_mode = Control.FOCUS_NONE
	pressed.connect(bake)
	add_child(_report)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		_show(state)
	elif what == NOTIFICATION_APPLICATION_FOCUS_IN and _map_time() != _judged_time:
		check() # Play may have baked it.


func bake() -> void:
	var level: Node = EditorInterface.get_edited_scene_root()
	if state == State.BAKING:
		return
	if level == null or level.scene_file_path.is_empty():
		_report.show_failure("Save the scene first. Its map goes beside it, under the same name.")
		return
	var problem: String = _start(level, [])
	if problem.is_empty():
		_show(State.BAKING)
	else:
		_report.show_failure(problem)


## Finds out whether the edited scene still gives the map that is beside it.
func check() -> void:
	_frames_to_check = 3 # Wait a few frames, as CSG builds its meshes late.


func _process(_delta: float) -> void:
	if _frames_to_check > 0 and state != State.BAKING:
		_frames_to_check -= 1
		if _frames_to_check == 0:
			_start_check()
	if _command != null:
		var running: bool = _command.is_running()
		_output.append_array(_command.read_lines())
		if not running:
			_finish()


func _start_check() -> void:
	var level: Node = EditorInterface.get_edited_scene_root()
	_command = null
	if level == null or level.scene_file_path != _scene:
		_show(State.UNBAKED)
	if level == null or not FileAccess.file_exists(Command.map_path(level)) or not _start(level, ["--check"]).is_empty():
		_show(State.UNBAKED)


func _start(level: Node, options: PackedStringArray) -> String:
	var command := Command.new()
	var problem: String = command.start("bake", level, options)
	_command = command if problem.is_empty() else null
	_scene = level.scene_file_path
	_output.clear()
	return problem


func _finish() -> void:
	var succeeded: bool = _command.exit_code() == 0
	if state == State.BAKING:
		_report.show_result(_scene, succeeded, _output, _command.errors)
	elif not succeeded and state != State.STALE:
		var message: String = "The map of %s is stale. Press Bake Map, or Play." % _scene.get_file()
		EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
	_command = null
	_judged_time = _map_time()
	_show(State.FRESH if succeeded else State.STALE)


func _map_time() -> int:
	var level: Node = EditorInterface.get_edited_scene_root()
	var map: String = Command.map_path(level) if level != null else ""
	return FileAccess.get_modified_time(map) if FileAccess.file_exists(map) else 0


func _show(new_state: State) -> void:
	const ICONS: Array[StringName] = [&"Bake", &"StatusSuccess", &"StatusWarning", &"Progress1"]
	const TEXTS: Array[String] = ["Bake Map", "Bake Map", "Bake Map (stale)", "Baking..."]
	const TIPS: Array[String] = [
		"Bake this scene into a map for a Salient server.",
		"The map matched this scene when it was last baked, saved or opened.",
		"The map does not match this scene. Play bakes it too.",
		"",
	]
	state = new_state
	icon = get_theme_icon(ICONS[state], &"EditorIcons")
	text = TEXTS[state]
	tooltip_text = TIPS[state]
	disabled = state == State.BAKING
