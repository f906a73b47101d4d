@tool
## Tells mechanics and modes from other scripts. It reads their text, so it also knows one that Godot cannot load.

const BASES: Array[String] = [
	"SalientMechanic", "SalientEntityMechanic", "SalientTriggerMechanic", "SalientMatchMechanic", "SalientMode",
]
const ADDON: String = "res://addons/salient/"
const LIBRARY: String = ADDON + "library/"
## For the file of each of the library's nodes, the script that it switches on.
const NEEDS: Dictionary[String, String] = {
	"jump_pad_node": "jump_pad", "teleporter_node": "teleporter", "pickup_node": "pickup", "damage_zone_node": "damage_zone",
	"flag_node": "capture_the_flag", "ping_markers": "ping",
}
const MAX_DEPTH: int = 32

static var _extends := RegEx.create_from_string(
		r"(?m)^(?:@\w+(?:\(.*?\))?\s+)*(?:class_name\s+[^\s#;]+[\s;]+)?extends[\s\\]+(?:\"(.+?)\"|'(.+?)'|([^\s#;]+))")


## Returns the one of BASES, or NetClient, that the script at a path is or extends. Otherwise it returns "".
static func base_of(path: String) -> String:
	return base_of_source(_read(path), path) if _class_at(path).is_empty() else _class_at(path)


## Is base_of for a script's text.
static func base_of_source(source: String, path: String) -> String:
	for depth: int in MAX_DEPTH:
		path = _parent_of(source, path)
		if path.is_empty() or _class_at(path):
			return _class_at(path)
		source = _read(path)
	return ""


static func is_gameplay(path: String) -> bool:
	return base_of(path) in BASES


## Whether a script is the addon's, and not one of the library's mechanics and modes.
static func is_engine(path: String) -> bool:
	return path.begins_with(ADDON) and path.get_base_dir() + "/" != LIBRARY


## Returns the path of the library's script that a node with this script needs, or "".
static func needed_by(path: String) -> String:
	for depth: int in MAX_DEPTH:
		if path.get_base_dir() == LIBRARY + "nodes":
			var needed: String = NEEDS.get(path.get_file().get_basename(), "")
			return LIBRARY + needed + ".gd" if needed else ""
		path = _parent_of(_read(path), path)
		if path.is_empty():
			break
	return ""


## Returns the paths of the project's own scripts, or of its files with other extensions.
static func list(folder: String = "res://", extensions: Array = ["gd"]) -> PackedStringArray:
	var paths := PackedStringArray()
	if folder + "/" == ADDON or FileAccess.file_exists(folder.path_join(".gdignore")):
		return paths
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() in extensions:
			paths.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		paths.append_array(list(folder.path_join(child), extensions))
	return paths


## Returns the source of each built-in script of a scene or a resource that is saved as text.
static func built_into(path: String) -> PackedStringArray:
	var sources := PackedStringArray()
	for rest: String in FileAccess.get_file_as_string(path).split("\nscript/source = \"").slice(1):
		sources.append(rest.get_slice("\n\"\n", 0).c_unescape())
	return sources


## Returns the path that a uid:// stands for, or "". Any other path stays as it is.
static func locate(path: String) -> String:
	if not path.begins_with("uid://"):
		return path
	var id: int = ResourceUID.text_to_id(path)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""


static func _read(path: String) -> String:
	return FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""


static func _class_at(path: String) -> String:
	if not path.begins_with(ADDON):
		return ""
	var type_name: String = path.get_file().get_basename().to_pascal_case()
	return type_name if type_name in BASES or type_name == "NetClient" else ""


static func _parent_of(source: String, path: String) -> String:
	var found: RegExMatch = _extends.search(source)
	if found == null:
		return ""
	var type_name: String = found.get_string(3)
	if type_name.is_empty():
		var file: String = locate(found.get_string(1) + found.get_string(2))
		return path.get_base_dir().path_join(file).simplify_path() if file.is_relative_path() else file
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if entry["class"] == type_name:
			return entry["path"]
	return ""
