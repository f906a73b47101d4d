extends RefCounted
## Loads a level for the [code]salient[/code] command as the editor would show it: only tool scripts run.

const Collector := preload("collector.gd")
const Motion := preload("motion.gd")
const Probe := preload("probe.gd")
const Scope := preload("scope.gd")

# Why _open returned null, and whether importing the project could fix that.
var _problem: String = ""
var _needs_import: bool = false


## [param arguments] are LEVEL COLLECTION, and perhaps RAYS HITS. Returns "done", or "import"
## or "failed" with the reason.
func run(tree: SceneTree, arguments: PackedStringArray) -> String:
	var level: Node = _open(arguments[0])
	if level == null:
		return ("import " if _needs_import else "failed ") + _problem
	tree.root.add_child(level)
	await tree.process_frame
	await tree.process_frame
	var collector := Collector.new()
	collector.has_groups = not _is_gltf(arguments[0])
	var error: Error = collector.save(level, arguments[0].get_file().get_basename(), arguments[1])
	if error == OK and arguments.size() == 4:
		var numbers: PackedFloat32Array = FileAccess.get_file_as_bytes(arguments[2]).to_float32_array()
		var rays := PackedVector3Array()
		for i: int in range(0, numbers.size(), 3):
			rays.append(Vector3(numbers[i], numbers[i + 1], numbers[i + 2]))
		var hits: PackedByteArray = await Probe.cast(level, collector, rays)
		var file: FileAccess = FileAccess.open(arguments[3], FileAccess.WRITE)
		error = OK if file != null and file.store_buffer(hits) else ERR_FILE_CANT_WRITE
	return "done" if error == OK else "failed cannot write to the temporary folder: " + error_string(error)


static func _is_gltf(path: String) -> bool:
	return path.get_extension().to_lower() in ["glb", "gltf"]


func _open(path: String) -> Node:
	var level: Node = _open_gltf(path) if _is_gltf(path) else _open_scene(path)
	if level != null and Scope.is_client(level):
		level.free()
		_problem = "its root is a NetClient, and nodes under a NetClient are not baked"
		return null
	if level != null:
		_disable_game(level)
	return level


func _open_gltf(path: String) -> Node:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_DISCARD_TEXTURES)
	var level: Node = document.generate_scene(state) if document.append_from_file(path, state) == OK else null
	if level == null:
		_problem = "Godot cannot read it as glTF"
		return null
	# A glTF file has no level nodes, so names mark its spawn points and fixtures, as in an OBJ file.
	for node: GLTFNode in state.get_nodes():
		var lower: String = node.original_name.to_lower()
		if lower.begins_with("spawn") or lower.begins_with("salient_"):
			var made: Node = level.find_child(node.resource_name, true, false)
			if made is Node3D:
				made.set_meta(Collector.MARKED_NAME, node.original_name)
	return level


func _open_scene(path: String) -> Node:
	_needs_import = true
	if not _is_ready(path, {}):
		return null
	var scene: PackedScene = load(path) as PackedScene
	var level: Node = scene.instantiate() if scene != null else null
	if level == null:
		_problem = "Godot cannot load it"
	return level


# Whether a resource and its dependencies exist and have fresh imports. Outside the editor, Godot would load a
# stale import without a word.
func _is_ready(path: String, seen: Dictionary[String, bool]) -> bool:
	if seen.has(path):
		return true
	seen[path] = true
	if not FileAccess.file_exists(path):
		_problem = "it needs %s, which is missing" % path
		return false
	if not ResourceLoader.exists(path) or FileAccess.file_exists(path + ".import") and not _is_imported(path):
		_problem = "it needs %s, which Godot cannot import" % path
		return false
	for dependency: String in ResourceLoader.get_dependencies(path):
		var needed: String = dependency.get_slice("::", dependency.get_slice_count("::") - 1)
		var id: int = ResourceUID.text_to_id(dependency.get_slice("::", 0))
		if id != ResourceUID.INVALID_ID and ResourceUID.has_id(id):
			needed = ResourceUID.get_id_path(id)
		elif not dependency.begins_with("uid://"):
			needed = dependency.get_slice("::", 0)
		if not _is_ready(path.get_base_dir().path_join(needed) if needed.is_relative_path() else needed, seen):
			return false
	return true


func _is_imported(path: String) -> bool:
	var sums := ConfigFile.new()
	for folder: String in [".godot", "godot"]:
		var record: String = "res://%s/imported/%s-%s.md5" % [folder, path.get_file(), path.md5_text()]
		if FileAccess.file_exists(record) and sums.load(record) == OK:
			return sums.get_value("", "source_md5", "") == FileAccess.get_md5(path)
	return false


# Removes or disables everything that would start a game: scripts, animations and NetClients.
func _disable_game(node: Node) -> void:
	var script: Script = node.get_script()
	if script != null and not script.is_tool():
		Motion.replace_script(node, _level_node_base(node))
	if node is AnimationMixer:
		(node as AnimationMixer).active = false
	for child: Node in Scope.children(node):
		if Scope.is_client(child):
			child.free()
		else:
			_disable_game(child)


# Returns the level node's script that a game's script extends, so that a door stays a door once the game's
# script is removed.
static func _level_node_base(node: Node) -> Script:
	if not node.has_method(&"_salient_marker") and not node.has_method(&"_salient_settings"):
		return null
	var script: Script = node.get_script()
	while script != null and not script.is_tool():
		script = script.get_base_script()
	return script
