@tool
## Writes the folder that [code]salient-server --game[/code] runs: the scripts, the baked maps, the rules and the settings.
## It works in steps that do not wait, and freeing it cancels a bake.

const _Command := preload("../bake/command.gd")
const _Design := preload("design.gd")
const _Request := preload("request.gd")
const Reports := preload("../client/reports.gd")
const Scripts := preload("scripts.gd")

## Why the job has failed, or "".
var problem: String = ""
## The level that is being baked, or "".
var baking: String = ""

var _folder: String
var _design: _Design
var _levels := PackedStringArray()
var _maps := PackedStringArray()
var _bake: _Command
var _request: _Request


## Takes the game from a saved scene.
func _init(scene: String, folder: String) -> void:
	_folder = folder
	scene = Scripts.locate(scene)
	if not FileAccess.file_exists(scene):
		problem = "there is no saved scene to take the game from"
		return
	var game: SalientGame = _Design.new([scene]).game
	_levels = PackedStringArray(game.levels.map(Scripts.locate) if game != null and game.levels else [scene])
	# A server has one game, so it gets the scripts of all its levels.
	_design = _Design.new(PackedStringArray([scene]) + _levels)


## Returns whether the job has ended.
func step() -> bool:
	if problem:
		return true
	if _request != null:
		return _request.step() and _finish()
	if _bake == null:
		_begin_next()
	elif _bake.has_ended():
		_fail_bake(_bake.failure())
		_bake = null
	return false


func _begin_next() -> void:
	if _maps.size() == _levels.size():
		baking = ""
		_request = _Request.new("write-folder", {"design": _design.to_data(), "maps": _maps, "folder": _folder})
		return
	var level: String = _levels[_maps.size()]
	baking = level
	_maps.append(level.get_basename() + ".smap")
	problem = _conflict(level, _design)
	if problem.is_empty() and not FileAccess.file_exists(level):
		problem = "one of the game's Levels is empty or missing: \"%s\"" % level
	if problem:
		return
	# The command loads the level in another Godot.
	OS.set_environment("GODOT", OS.get_executable_path())
	_bake = _Command.new()
	_fail_bake(_bake.begin([
		"bake-edited", ProjectSettings.globalize_path(level), "-o", ProjectSettings.globalize_path(_maps[-1]), "--folder", _Command.folder_of(level)]))


func _fail_bake(reason: String) -> void:
	problem = "%s: %s" % [baking, reason] if reason else ""


func _finish() -> bool:
	for report: Dictionary in _request.reply["reports"]:
		if report["level"] == "warning":
			Reports.show(report)
	problem = _request.reply.get("error", "")
	return true


# Says how the server would play a level otherwise than Play does, or returns "".
static func _conflict(level: String, design: _Design) -> String:
	var alone := _Design.new([level], design.game)
	if alone.mode() and alone.mode() != design.mode():
		return "%s has the mode %s, and the server would play %s on every level. Set the game's Mode, or write a folder for each mode" % [
			level, alone.mode(), design.mode()]
	var own: Dictionary = alone.to_data()
	var shared: Dictionary = design.to_data()
	if own.get("rules") != shared.get("rules") or alone.game != null and alone.game._settings() != design.game._settings():
		return "%s has a game with other rules or settings, and a server has the same on every level. Give the levels one SalientGame" % level
	var rules_file: String = own["rules_file"]
	var shared_file: String = shared["rules_file"]
	if FileAccess.file_exists(rules_file) and FileAccess.get_md5(rules_file) != FileAccess.get_md5(shared_file):
		return "the server would not use %s, as it has the same rules on every level. Import that file into the game's Rules, and delete it" % rules_file
	return ""
