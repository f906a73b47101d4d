extends Node
## A match on this machine for the running scene: its map, a server and bots.
##
## Game instances that run the same scene share one server, which stops when the last of them has ended,
## however it ended. An instance takes part while this node is in the tree.

## The server takes players at [param address], which is HOST:PORT.
signal started(address: String)
## The match could not start, or its server has ended.
signal failed(reason: String)
## A step has begun or has got further, such as "baking the navigation mesh: 43%".
signal progressed(text: String)

const _Command := preload("../bake/command.gd")
const _Design := preload("../design/design.gd")
const _Motion := preload("../bake/motion.gd")
const _NavigationView := preload("../debug/navigation_view.gd")
const Reports := preload("../client/reports.gd")
const Scope := preload("../bake/scope.gd")
const _MotionObserver := preload("../bake/motion_observer.gd")

## CSG builds its meshes at the end of a frame, and the scene's scripts may add to the level in _ready.
const SETTLING_FRAMES: int = 2
## The server refuses a number of teams for these.
const FIXED_TEAM_MODES: Array[String] = ["free_for_all", "warfare"]
## How often to look for a save of the scenes and resources. The command watches the scripts.
const WATCH_INTERVAL_MSEC: int = 200
const MONITOR: StringName = &"Salient/server_script_ms"

var _command: _Command
## How many requests the command has yet to answer with an address.
var _unanswered: int = 0
## When each of the level's scene files had been saved, as of its last collection.
var _saved_times: Dictionary[String, int] = {}
var _design: _Design
## The scenes that the design is read from.
var _scenes := PackedStringArray()
var _next_watch_msec: int = 0
var _server_script_ms: float = 0.0
var _has_monitor: bool = false
var _navigation: _NavigationView

# The arguments of a start that has not been sent to the command yet, while _starting.
var _starting: bool = false
var _level_id: int = 0
var _bots: int = 0
var _mode: String = ""
var _teams: int = 0
var _game: SalientGame
var _frames_to_settle: int = 0
var _observer: _MotionObserver


## Whether this game can start a match. An exported one cannot bake, and has NetHosting instead.
static func available() -> bool:
	return OS.has_feature("editor") and not Engine.is_editor_hint()


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


## Bakes [param level] if its map is stale, and starts a server of [param mode] with [param bots] bots and
## [param teams] teams, or joins the one that runs. That one is restarted if any of those have changed, and reloads
## whenever scripts, rules or settings are saved. [param game] counts if the level's saved NetClient has none.
## Returns at once. One of [signal started] and [signal failed] follows.
func start(level: Node, bots: int, mode: String = "", teams: int = 2, game: SalientGame = null) -> void:
	var level_id: int = level.get_instance_id() if level != null else 0
	if level_id != _level_id:
		_stop()
	_starting = true
	_level_id = level_id
	_bots = bots
	_mode = mode
	_teams = 0 if mode in FIXED_TEAM_MODES else teams
	_game = game
	_frames_to_settle = SETTLING_FRAMES
	_observer = null


func _process(_delta: float) -> void:
	if _starting:
		var problem: String = _advance_start()
		if not problem.is_empty():
			_stop()
			failed.emit(problem)
	if _command != null:
		_read_command()
	if _command != null and not _starting:
		_watch_design()
	_show_navigation(get_tree().debug_navigation_hint and _command != null and _unanswered == 0)


func _enter_tree() -> void:
	_has_monitor = not Performance.has_custom_monitor(MONITOR)
	if _has_monitor:
		Performance.add_custom_monitor(MONITOR, get.bind(&"_server_script_ms"))


func _exit_tree() -> void:
	if _has_monitor:
		Performance.remove_custom_monitor(MONITOR)
	_stop()


# The editor's Debug > Visible Navigation turns this on.
func _show_navigation(wanted: bool) -> void:
	if wanted and _navigation == null and is_instance_id_valid(_level_id):
		var level: Node = instance_from_id(_level_id)
		_navigation = _NavigationView.new()
		_navigation.set_kind_visible(_NavigationView.SPAWN_KIND, false) # The posts would block the view.
		add_child(_navigation)
		_navigation.open(_Command.preview_path(level))
	elif not wanted and _navigation != null:
		_navigation.queue_free()
		_navigation = null


func _watch_design() -> void:
	if Time.get_ticks_msec() < _next_watch_msec:
		return
	_next_watch_msec = Time.get_ticks_msec() + WATCH_INTERVAL_MSEC
	if _design.files.has_changed():
		_command.send({"design": _read_design(), "reload": true}, null, null)


func _read_design() -> Dictionary:
	_design = _Design.new(_scenes, _game)
	return _design.to_data()


# Returns why the start has failed, or "".
func _advance_start() -> String:
	if _frames_to_settle > 0:
		_frames_to_settle -= 1
		return ""
	var level: Node = instance_from_id(_level_id)
	if not available():
		return "an exported game cannot bake its scene"
	if level == null or not level.is_inside_tree():
		return "the level is not in the scene tree"
	# What a match has added to the scene, such as rubble, is no part of the level. So the level is
	# collected again only after the designer has saved it.
	if _command != null and not _was_saved_again():
		return _request(null, null)
	if _observer == null:
		_observer = _MotionObserver.new(level)
	if not _observer.step():
		return ""
	_saved_times = _scene_times(level)
	_scenes = _outermost_scenes(level)
	return _request(level, _find_motion(level))


func _find_motion(level: Node) -> _Motion:
	var motion := _Motion.new(level)
	if not get_tree().paused: # Nothing moves in a paused game, so the old record is kept.
		var error: Error = motion.record(_observer.moved())
		if error != OK:
			push_warning("Salient: cannot write %s: %s" % [_MotionObserver.file_of(level), error_string(error)])
	return motion


# A null level means the one that was last collected.
func _request(level: Node, motion: _Motion) -> String:
	_starting = false
	_observer = null
	_unanswered += 1
	var request: Dictionary = {"bots": _bots, "mode": _mode, "teams": _teams, "design": _read_design()}
	if _command != null:
		return _command.send(request, level, motion)
	_command = _Command.new()
	var problem: String = _command.start("play", level, ["--folder", _Command.work_folder(level)], motion)
	return problem if problem else _command.send(request, null, null)


func _read_command() -> void:
	var command: _Command = _command
	var running: bool = command.is_running()
	for line: String in command.read_lines():
		var text: String = line.substr(line.find(" ") + 1).strip_edges()
		match line.get_slice(" ", 0):
			"progress":
				progressed.emit(text)
			"warning":
				push_warning("Salient: " + text)
			"omitted":
				print("Salient: left out: " + text)
			"report":
				var report: Dictionary = JSON.parse_string(text)
				Reports.show(report)
			"script_ms":
				_server_script_ms = text.to_float()
			"address":
				_unanswered -= 1
				if _unanswered == 0 and not _starting:
					started.emit(text)
			"failure":
				_stop()
				failed.emit(text)
		if _command != command: # The match was stopped, here or by a handler.
			return
	if not running:
		_stop()
		failed.emit(command.errors if not command.errors.is_empty() else "the local server has ended")


static func _scene_times(level: Node) -> Dictionary[String, int]:
	var times: Dictionary[String, int] = {}
	for node: Node in Scope.nodes(level):
		if node.scene_file_path and not times.has(node.scene_file_path):
			times[node.scene_file_path] = FileAccess.get_modified_time(node.scene_file_path)
	return times


# Those are the level's own, and the scenes that scripts have added to it.
static func _outermost_scenes(level: Node) -> PackedStringArray:
	var scenes := PackedStringArray([level.scene_file_path])
	for node: Node in Scope.nodes(level, true):
		if node.owner == null and node.scene_file_path and node.scene_file_path not in scenes:
			scenes.append(node.scene_file_path)
	return scenes


func _was_saved_again() -> bool:
	return _saved_times.keys().any(func(path: String) -> bool: return FileAccess.get_modified_time(path) != _saved_times[path])


func _stop() -> void:
	_starting = false
	_observer = null
	_command = null
	_unanswered = 0
