@tool
## What a designer has made of a game in some scenes: its scripts with their tuned exports, its rules and its settings.
## The salient command makes a server's folder of it, for Play and for an export alike.

const Data := preload("data.gd")
const Files := preload("files.gd")
const Scripts := preload("scripts.gd")

var files := Files.new()
var game: SalientGame

## The tuned exports of each script, by its path. The first value that is found for an export counts.
var _scripts: Dictionary[String, Dictionary] = {}
## The library's scripts that nodes need. They come last, so that a mode of the game's own is the first.
var _needed: Array[String] = []
var _reports: Array[Dictionary] = []
var _visited: Dictionary[String, bool] = {}
var _local_mode: String = ""
var _local_teams: int = 0
var _rules_file: String = ""


## Reads saved scenes, of which the first is the level. fallback is the game if none of their NetClients has one.
func _init(scenes: PackedStringArray, fallback: SalientGame = null) -> void:
	for scene: String in scenes:
		_add_scene(scene)
	if not scenes.is_empty() and scenes[0]:
		_rules_file = scenes[0].get_basename() + ".rules.toml"
	game = files.fresh(game if game != null else fallback) as SalientGame
	if game != null:
		_add_game()
	if _local_mode in SalientGame._LIBRARY_MODES:
		_needed.append(SalientGame._LIBRARY % _local_mode)
	for path: String in _needed:
		_add_script(path, {}, "")


## Returns the design as tools/internal/design reads it.
func to_data() -> Dictionary:
	var scripts: Array[Dictionary] = []
	for path: String in _scripts:
		scripts.append({"path": path, "exports": _scripts[path]})
	var data: Dictionary = {
		"project": ProjectSettings.globalize_path("res://"), "scripts": scripts, "rules_file": _rules_file,
		"reports": _reports, "settings": game._settings() if game != null else {},
	}
	var settings: Dictionary = data["settings"]
	if _local_mode:
		settings["mode"] = _local_mode
	if _local_teams > 2:
		var match_settings: Dictionary = settings.get_or_add("match", {})
		match_settings["teams"] = _local_teams
	if game != null and game.rules != null:
		data["rules"] = Data.of(files.fresh(game.rules), files.fresh)
	return data


## Returns the mode that the scenes choose, or "" if they leave that to the server.
func mode() -> String:
	if _local_mode:
		return _local_mode
	if game != null and game.mode:
		return game.mode
	for path: String in _scripts:
		if Scripts.base_of(path) == "SalientMode":
			return path.get_file().get_basename()
	return ""


func _add_scene(path: String) -> void:
	if _visited.has(path):
		return
	_visited[path] = true
	var nodes: Dictionary[String, Dictionary] = files.nodes_of(path)
	var clients: Array[Dictionary] = []
	for node: String in nodes:
		var script: Script = nodes[node].get("script")
		if script == null:
			continue
		var base: String = Scripts.base_of(script.resource_path)
		if script.is_built_in():
			base = Scripts.base_of_source(script.source_code, path)
		if base == "NetClient":
			clients.append(nodes[node])
		elif base:
			_add_node(path, node, nodes[node])
		elif Scripts.needed_by(script.resource_path):
			_needed.append(Scripts.needed_by(script.resource_path))
		elif Files.has_hooks(script.resource_path) or Scripts.is_gameplay(_custom_type_of(nodes[node])):
			_report("warning", script.resource_path, "its hooks never run. Start it with \"extends SalientMechanic\", or \"extends SalientMode\"")
	for client: Dictionary in clients:
		_add_client(client)


func _add_client(properties: Dictionary) -> void:
	if game == null:
		game = properties.get("game")
	if _local_mode.is_empty():
		_local_mode = properties.get("local_mode", "")
	if _local_teams == 0:
		_local_teams = properties.get("local_teams", 0)
	for value: Variant in properties.values():
		var scenes: Dictionary = value if value is Dictionary else {"": value}
		for scene: Variant in scenes.values():
			if scene is PackedScene:
				var packed: PackedScene = scene
				_add_scene(packed.resource_path)


func _add_node(scene: String, node: String, properties: Dictionary) -> void:
	var script: Script = properties["script"]
	var title: String = "the node %s" % node if node not in ["", "."] else "the root node"
	var added_as: String = _custom_type_of(properties)
	if script.is_built_in():
		_report("error", scene, "%s has a built-in script. A mechanic or a mode needs a file of its own: save it as one" % title)
		return
	if Scripts.is_engine(script.resource_path):
		_report("warning", scene, "%s does nothing yet. Right-click it, and choose Extend Script" % title)
		return
	if added_as and not Scripts.is_gameplay(added_as):
		var type_name: String = added_as.get_file().get_basename().to_pascal_case()
		_report("error", scene, "%s is no longer a %s, as %s has replaced its script. Add the %s again, and put the script on a Node under it" % [
			title, type_name, script.resource_path.get_file(), type_name])
	var exports: Dictionary = properties.duplicate()
	exports.erase(":type")
	_add_script(script.resource_path, exports, scene)


# The editor records the class that a node was added as.
static func _custom_type_of(properties: Dictionary) -> String:
	var recorded: Variant = properties.get("metadata/_custom_type_script", "")
	if recorded is Script:
		var script: Script = recorded
		return script.resource_path
	return Scripts.locate(str(recorded))


func _add_game() -> void:
	if game.version > SalientGame._VERSION:
		_report("error", game.resource_path.get_slice("::", 0), "the game's version is %d, and this release reads up to %d: use a newer one" % [
			game.version, SalientGame._VERSION])
	for script: Script in game._all_scripts():
		if script == null:
			continue
		if script.is_built_in() or Scripts.is_engine(script.resource_path) or not Scripts.is_gameplay(script.resource_path):
			_report("error", script.resource_path, "it is among the game's Scripts, and is not a mechanic or a mode in a file of its own")
			continue
		var exports: Dictionary = game._exports.get(script, {})
		_add_script(script.resource_path, exports, "")


# The salient command keeps those of the values that are the script's exports.
func _add_script(path: String, values: Dictionary, scene: String) -> void:
	var exports: Dictionary = _scripts.get_or_add(path, {})
	for key: String in values:
		if values[key] is Object or "/" in key or key in ["unique_name_in_owner", "editor_description"]:
			continue
		var value: Variant = Data.plain(values[key])
		if not exports.has(key):
			exports[key] = value
		elif scene and JSON.stringify(exports[key]) != JSON.stringify(value):
			_report("warning", scene, "two nodes of %s set %s. The game has one value for all, and takes %s" % [path.get_file(), key, exports[key]])


func _report(level: String, file: String, text: String) -> void:
	_reports.append({"level": level, "file": file, "text": text})
