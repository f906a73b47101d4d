@tool
## Writes the folder that [code]salient-server --game[/code] runs: the scripts, the baked maps, the rules and the settings.

const Command := preload("../bake/command.gd")
const Design := preload("../design/design.gd")
const Reports := preload("../client/reports.gd")
const Request := preload("../design/request.gd")
const Scripts := preload("../design/scripts.gd")


## Takes the game from a saved scene. Returns why that failed, or "".
static func write(scene: String, folder: String) -> String:
	scene = Scripts.locate(scene)
	if not FileAccess.file_exists(scene):
		return "there is no saved scene to take the game from"
	var game: SalientGame = Design.new([scene]).game
	var levels := PackedStringArray(game.levels.map(Scripts.locate) if game != null and game.levels else [scene])
	var maps := PackedStringArray()
	for level: String in levels:
		maps.append(level.get_basename() + ".smap")
		var problem: String = _bake(level, maps[-1])
		if not problem.is_empty():
			return problem
	# A server has one game, so it gets the scripts of all its levels.
	var design := Design.new(PackedStringArray([scene]) + levels)
	var reply: Dictionary = Request.run("write-folder", {"design": design.to_data(), "maps": maps, "folder": folder})
	for report: Dictionary in reply["reports"]:
		if report["level"] == "warning":
			Reports.show(report)
	return reply.get("error", "")


static func _bake(level: String, map: String) -> String:
	if not FileAccess.file_exists(level):
		return "one of the game's Levels is empty or missing: \"%s\"" % level
	# The command loads the level in another Godot.
	OS.set_environment("GODOT", OS.get_executable_path())
	return Command.new().run(["bake", ProjectSettings.globalize_path(level), "-o", ProjectSettings.globalize_path(map)])
