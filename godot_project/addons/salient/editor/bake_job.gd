@tool
extends RefCounted
## One bake or check of the edited scene, which leaves the editor free: it collects the scene a little in each frame,
## writes that on another thread, and runs the command in another process.

const _Collector := preload("../bake/collector.gd")
const Command := preload("../bake/command.gd")
const Data := preload("../design/data.gd")

const COLLECT_BUDGET_USEC: int = 12000

## The scene's file.
var scene: String
var is_check: bool
## The stage, such as "baking the navigation mesh: 43%".
var progress: String = "collecting the scene"
## The command's lines, by their kind.
var lines: Dictionary[String, Array] = {"baking": [], "summary": [], "warning": [], "omitted": []}
## Why the job has failed, or "".
var failure: String = ""
## Whether the scene has been edited since it was collected.
var is_outdated: bool = false

var _level: Node
var _map: String
var _folder: String
var _design: Dictionary
var _command := Command.new()
var _collection: String
## Null once the scene has been collected.
var _collector: _Collector
## Null except while the collection is being written.
var _writer: Thread


func _init(level: Node, only_check: bool) -> void:
	scene = level.scene_file_path
	is_check = only_check
	_level = level
	_map = Command.map_path(level)
	_folder = Command.work_folder(level)
	_collection = _command.new_collection(level)
	_begin_collecting()


## Call it in every frame, until it returns true.
func advance() -> bool:
	if _collector != null:
		_collect()
	elif _writer == null:
		return _read_command()
	elif not _writer.is_alive():
		_start_command()
	return not failure.is_empty()


## Tells the job that the scene has been edited. A collection that is under way starts again.
func note_edit() -> void:
	if _collector != null:
		_begin_collecting()
	else:
		is_outdated = true


## Leaves the map as it was. The job must not be advanced again.
func cancel() -> void:
	if _writer != null:
		_writer.wait_to_finish()
		_writer = null
	elif _command.is_running():
		_command.send({"cancel": true}, null, null)


func _begin_collecting() -> void:
	_collector = _Collector.new()
	if is_instance_valid(_level):
		_collector.begin(_level)


func _collect() -> void:
	if not is_instance_valid(_level) or not _level.is_inside_tree():
		failure = "The scene was left before it had been collected. Bake it again."
		return
	var deadline: int = Time.get_ticks_usec() + COLLECT_BUDGET_USEC
	while _collector.step():
		if Time.get_ticks_usec() > deadline:
			progress = "collecting the scene: %d%%" % (100.0 * _collector.visited_count / maxi(_collector.node_count, 1))
			return
	_design = _rules_of(_level)
	_writer = Thread.new()
	_writer.start(_write.bind(_collector))
	_collector = null


# Returns the part of the scene's design that decides its rules, with any unsaved changes.
static func _rules_of(level: Node) -> Dictionary:
	var design: Dictionary = {
		"project": ProjectSettings.globalize_path("res://"), "rules_file": level.scene_file_path.get_basename() + ".rules.toml",
	}
	for client: Node in level.find_children("*", "NetClient", true, false):
		var game: Resource = client.get(&"game")
		var rules: Resource = game.get(&"rules") if game != null else null
		if rules != null:
			return design.merged({"rules": Data.of(rules, func(entry: Resource) -> Resource: return entry)})
	return design


func _write(collector: _Collector) -> Error:
	return collector.write(_map.get_file().get_basename(), _collection)


func _start_command() -> void:
	var error: Error = _writer.wait_to_finish()
	_writer = null
	if error != OK:
		failure = "cannot write %s: %s" % [_collection, error_string(error)]
		return
	failure = _command.start_collected("bake-edited", _map, ["--folder", _folder, "--design"] + (["--check"] if is_check else []))
	if failure.is_empty():
		_command.send(_design, null, null)


func _read_command() -> bool:
	var running: bool = _command.is_running()
	for line: String in _command.read_lines():
		var kind: String = line.get_slice(" ", 0)
		var text: String = line.substr(kind.length() + 1)
		if kind == "progress":
			progress = text
		elif lines.has(kind):
			lines[kind].append(text)
	if not running and _command.exit_code() != 0:
		failure = _command.errors if _command.errors else "The salient command has ended, and gave no reason."
	return not running
