extends Node
## A match on this machine for the running scene: its map, a server and bots.
##
## Game instances that run the same scene share one server, which stops when the last of them has ended,
## however it ended. An instance takes part while this node is in the tree.

## The server takes players at [param address], which is HOST:PORT.
signal started(address: String)
## The match could not start, or its server has ended.
signal failed(reason: String)
## A step has begun, such as baking.
signal progressed(text: String)

const Command := preload("../bake/command.gd")
const Motion := preload("../bake/motion.gd")
const Scope := preload("../bake/scope.gd")
const MotionObserver := preload("../bake/motion_observer.gd")

## CSG builds its meshes at the end of a frame, and the scene's scripts may add to the level in _ready.
const SETTLING_FRAMES: int = 2
## The server refuses a number of teams for these.
const FIXED_TEAM_MODES: Array[String] = ["free_for_all", "warfare"]

var _command: Command
## How many requests the command has yet to answer with an address.
var _unanswered: int = 0
## When each of the level's scene files had been saved, as of its last collection.
var _saved_times: Dictionary[String, int] = {}

# The arguments of a start that has not been sent to the command yet, while _starting.
var _starting: bool = false
var _level_id: int = 0
var _bots: int = 0
var _mode: String = ""
var _teams: int = 0
var _frames_to_settle: int = 0
var _observer: MotionObserver


## Whether this game can start a match. An exported one cannot, as it has no server.
static func available() -> bool:
	return OS.has_feature("editor") and not Engine.is_editor_hint()


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


## Bakes [param level] if its map is stale, and starts a server of [param mode] with [param bots] bots and
## [param teams] teams, or joins the one that runs. That one is restarted if any of those or its rules have changed.
## Returns at once. One of [signal started] and [signal failed] follows.
func start(level: Node, bots: int, mode: String = "deathmatch", teams: int = 2) -> void:
	var level_id: int = level.get_instance_id() if level != null else 0
	if level_id != _level_id:
		_stop()
	_starting = true
	_level_id = level_id
	_bots = bots
	_mode = mode
	_teams = 0 if mode in FIXED_TEAM_MODES else teams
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


func _exit_tree() -> void:
	_stop()


# Returns why the start has failed, or "".
func _advance_start() -> String:
	if _frames_to_settle > 0:
		_frames_to_settle -= 1
		return ""
	var level: Node = instance_from_id(_level_id)
	if not available():
		return "an exported game has no server of its own"
	if level == null or not level.is_inside_tree():
		return "the level is not in the scene tree"
	# What a match has added to the scene, such as rubble, is no part of the level. So the level is
	# collected again only after the designer has saved it.
	if _command != null and not _was_saved_again():
		return _request(null, null)
	if _observer == null:
		_observer = MotionObserver.new(level)
	if not _observer.step():
		return ""
	_saved_times = _scene_times(level)
	return _request(level, _find_motion(level))


func _find_motion(level: Node) -> Motion:
	var motion := Motion.new(level)
	if not get_tree().paused: # Nothing moves in a paused game, so the old record is kept.
		var error: Error = motion.record(_observer.moved())
		if error != OK:
			push_warning("Salient: cannot write %s: %s" % [MotionObserver.file_of(level), error_string(error)])
	return motion


# A null level means the one that was last collected.
func _request(level: Node, motion: Motion) -> String:
	_starting = false
	_observer = null
	_unanswered += 1
	if _command != null:
		return _command.send({"bots": _bots, "mode": _mode, "teams": _teams}, level, motion)
	_command = Command.new()
	var options: PackedStringArray = ["--bots", str(_bots), "--mode", _mode, "--teams", str(_teams), "--folder", Command.work_folder(level)]
	return _command.start("play", level, options, motion)


func _read_command() -> void:
	var command: Command = _command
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


func _was_saved_again() -> bool:
	return _saved_times.keys().any(func(path: String) -> bool: return FileAccess.get_modified_time(path) != _saved_times[path])


func _stop() -> void:
	_starting = false
	_observer = null
	_command = null
	_unanswered = 0
