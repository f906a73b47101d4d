@tool
## Writes the folder that [code]salient-server --game[/code] runs: the scripts, the baked maps, the rules and the settings.

const Command := preload("../bake/command.gd")
const _Design := preload("../design/design.gd")
const Reports := preload("../client/reports.gd")
const Request := preload("../design/request.gd")
const Scripts := preload("../design/scripts.gd")


## Takes the game from a saved scene. Returns why that failed, or "".
static func write(scene: String, folder: String) -> String:
	scene = Scripts.locate(scene)
	if not FileAccess.file_exists(scene):
		return "there is no saved scene to take the game from"
	var game: SalientGame = _Design.new([scene]).game
	var levels := PackedStringArray(game.levels.map(Scripts.locate) if game != null and game.levels else [scene])
	# A server has one game, so it gets the scripts of all its levels.
	var design := _Design.new(PackedStringArray([scene]) + levels)
	var maps := PackedStringArray()
	for level: String in levels:
		maps.append(level.get_basename() + ".smap")
		var problem: String = _conflict(level, design)
		if problem.is_empty():
			problem = _bake(level, maps[-1])
		if not problem.is_empty():
			return problem
	var reply: Dictionary = Request.run("write-folder", {"design": design.to_data(), "maps": maps, "folder": folder})
	for report: Dictionary in reply["reports"]:
		if report["level"] == "warning":
			Reports.show(report)
	return reply.get("error", "")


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


static func _bake(level: String, map: String) -> String:
	if not FileAccess.file_exists(level):
		return "one of the game's Levels is empty or missing: \"%s\"" % level
	# The command loads the level in another Godot.
	OS.set_environment("GODOT", OS.get_executable_path())
	var problem: String = Command.new().run([
		"bake-edited", ProjectSettings.globalize_path(level), "-o", ProjectSettings.globalize_path(map), "--folder", Command.folder_of(level)])
	return "%s: %s" % [level, problem] if problem else ""
