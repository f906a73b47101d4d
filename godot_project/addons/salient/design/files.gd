@tool
## Reads scenes and resources as they are saved now, and notices when one of them is saved again.

const Scripts := preload("scripts.gd")

const SCENE_EXTENSIONS: Array[String] = ["tscn", "scn"]
const RESOURCE_EXTENSIONS: Array[String] = ["tres", "res"]
## Godot gives a file's time in whole seconds, so two saves may have the same.
const TIME_MARGIN_S: int = 2

var _times: Dictionary[String, int] = {}
var _digests: Dictionary[String, String] = {}
var _matters: Dictionary[String, bool] = {}


func has_changed() -> bool:
	for path: String in _times:
		var time: int = FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0
		if time != _times[path] or _digests.has(path) and _digests[path] != FileAccess.get_md5(path):
			return true
		if Time.get_unix_time_from_system() > time + TIME_MARGIN_S:
			_digests.erase(path)
	return false


## Returns a resource as its file has it. One with no file of its own is returned as it is.
func fresh(resource: Resource) -> Resource:
	if resource == null or not FileAccess.file_exists(resource.resource_path):
		return resource
	var loaded: Resource = _load(resource.resource_path)
	return loaded if loaded != null else resource


## Returns the saved properties of each node of a scene, by the node's path, with those of the scenes in it. The key
## ":type" has a node's class. It is empty for a scene that has nothing of a game's design.
func nodes_of(path: String) -> Dictionary[String, Dictionary]:
	var nodes: Dictionary[String, Dictionary] = {}
	_add_nodes(path, ".", nodes)
	return nodes


## Whether a file uses a mechanic, a mode, a node of the library or a SalientGame, by itself or through others. It
## loads nothing, so a large level with none costs little.
func matters(path: String) -> bool:
	if _matters.has(path) or not FileAccess.file_exists(path):
		return _matters.get(path, false)
	_matters[path] = false
	if path.get_extension() == "gd":
		_matters[path] = path == Scripts.ADDON + "salient_game.gd" or Scripts.is_gameplay(path) or has_hooks(path) \
				or not Scripts.needed_by(path).is_empty()
	elif path.get_extension() in SCENE_EXTENSIONS + RESOURCE_EXTENSIONS:
		_matters[path] = Array(dependencies(path)).any(matters)
	return _matters[path]


## Whether a script has a function that looks like a hook.
static func has_hooks(path: String) -> bool:
	var hook := RegEx.create_from_string(r"(?m)^func _(before_move|after_move|after_weapons|on_spawned|on_killed)\(\w+: SalientPlayer")
	return not path.begins_with(Scripts.ADDON) and FileAccess.file_exists(path) and hook.search(FileAccess.get_file_as_string(path)) != null


## Whether a scene has a NetClient of its own, outside the scenes in it.
static func has_client(path: String) -> bool:
	return Array(dependencies(path)).any(func(file: String) -> bool:
		return file.get_extension() == "gd" and Scripts.base_of(file) == "NetClient")


## Returns the paths of the files that a scene or a resource names.
static func dependencies(path: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for dependency: String in ResourceLoader.get_dependencies(path):
		var parts: PackedStringArray = dependency.split("::")
		var located: String = Scripts.locate(parts[0])
		paths.append(located if located else parts[-1])
	return paths


func _load(path: String) -> Resource:
	_watch(path)
	var loaded: Resource = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	# The Compatibility renderer leaks the textures of a Sky that is freed before a frame is drawn, so a timer keeps it.
	if loaded is PackedScene and DisplayServer.get_name() != "headless":
		(Engine.get_main_loop() as SceneTree).create_timer(1.0, true, false, true).set_meta(&"scene", loaded)
	return loaded


func _watch(path: String) -> void:
	_times[path] = FileAccess.get_modified_time(path)
	if Time.get_unix_time_from_system() <= _times[path] + TIME_MARGIN_S:
		_digests[path] = FileAccess.get_md5(path)


func _add_nodes(path: String, at: String, nodes: Dictionary[String, Dictionary]) -> void:
	if path.get_extension() not in SCENE_EXTENSIONS or not FileAccess.file_exists(path):
		return
	_watch(path)
	var scene := _load(path) as PackedScene if matters(path) or has_client(path) else null
	if scene == null:
		return
	var state: SceneState = scene.get_state()
	for i: int in state.get_node_count():
		var node_path: String = at.path_join(str(state.get_node_path(i))).simplify_path()
		if state.get_node_instance(i) != null:
			_add_nodes(state.get_node_instance(i).resource_path, node_path, nodes)
		var properties: Dictionary = nodes.get_or_add(node_path, {})
		if state.get_node_type(i):
			properties[":type"] = state.get_node_type(i)
		for j: int in state.get_node_property_count(i):
			properties[String(state.get_node_property_name(i, j))] = state.get_node_property_value(i, j)
