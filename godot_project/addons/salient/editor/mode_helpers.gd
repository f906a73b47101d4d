@tool
## Finds the scripts that only modes use, which are part of the modes' source.
##
## A script uses another if its code has that one's class name, path or uid. Every script that no mode uses counts as
## the client's, and so does each scene, resource and autoload.

const Files := preload("../design/files.gd")
const Scripts := preload("../design/scripts.gd")

## Matches a comment, a string or a name. The second group is a string's text, and the third is a name.
var _token := RegEx.create_from_string(r"(*UCP)(?s)#[^\n]*|(\"{3}|'{3}|\"|')((?:[^\\]|\\.)*?)\1|(\w+)")
## The path of each global class.
var _classes: Dictionary[String, String] = {}
var _scripts: PackedStringArray = Scripts.list()
var _modes: Array = Array(_scripts).filter(func(path: String) -> bool: return Scripts.base_of(path) == "SalientMode")


func _init() -> void:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_classes[entry["class"]] = entry["path"]


## Returns their paths.
func find() -> PackedStringArray:
	var of_modes: Array = _reach(_modes).filter(func(path: String) -> bool: return path not in _modes)
	if of_modes.is_empty():
		return PackedStringArray()
	var roots: Array = Array(_scripts).filter(func(path: String) -> bool: return path not in of_modes and Scripts.base_of(path) != "SalientMode")
	# A mode may name a mechanic, which the client runs too.
	roots.append_array(of_modes.filter(Scripts.is_gameplay))
	roots.append_array(_used_by_resources())
	var of_client: Array = _reach(roots.filter(func(path: String) -> bool: return path not in _modes))
	return PackedStringArray(of_modes.filter(func(path: String) -> bool: return path not in of_client))


# Returns some scripts and all that they use. It does not go on through a mode, whose stub uses nothing.
func _reach(roots: Array) -> Array:
	var reached: Dictionary[String, bool] = {}
	var pending: Array = roots.duplicate()
	while not pending.is_empty():
		var path: String = pending.pop_back()
		if reached.has(path) or path not in _scripts:
			continue
		reached[path] = true
		var used: Array = _used_by(FileAccess.get_file_as_string(path), path)
		pending.append_array(used.filter(func(other: String) -> bool: return other not in _modes))
	return reached.keys()


func _used_by(source: String, path: String) -> Array:
	var used: Array = []
	for token: RegExMatch in _token.search_all(source):
		var text: String = token.get_string(2)
		if _classes.has(token.get_string(3)):
			used.append(_classes[token.get_string(3)])
		elif text.ends_with(".gd") or text.begins_with("uid://"):
			var file: String = Scripts.locate(text)
			used.append((path.get_base_dir().path_join(file) if file.is_relative_path() else file).simplify_path())
	return used


func _used_by_resources() -> Array:
	var used: Array = []
	for path: String in Scripts.list("res://", Files.SCENE_EXTENSIONS + Files.RESOURCE_EXTENSIONS):
		used.append_array(Array(Files.dependencies(path)))
		if path.get_extension() in ["tscn", "tres"]:
			for source: String in Scripts.built_into(path):
				used.append_array(_used_by(source, path))
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting["name"]
		if key.begins_with("autoload/"):
			used.append(Scripts.locate(str(ProjectSettings.get_setting(key)).trim_prefix("*")))
	return used
