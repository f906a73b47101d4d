@tool
extends RefCounted
## The libraries that the addon's .gdextension file names, and how to get one that is missing.

const ARCHITECTURES: Array[String] = ["x86_64", "x86_32", "arm64", "arm32", "rv64", "ppc64", "loongarch64", "wasm32"]
## Godot's template for macOS runs on both of its architectures, so a game needs both libraries.
const MACOS_TARGETS: String = "darwin-arm64 darwin-amd64"
const BUILT_IN_GAME: String = "salient"

## Each library's path, by its feature tags, such as "linux.single.x86_64".
var _paths: Dictionary[String, String] = {}


func _init(manifest: String) -> void:
	var file := ConfigFile.new()
	if file.load(manifest) != OK:
		return
	for tags: String in file.get_section_keys("libraries"):
		_paths[tags] = manifest.get_base_dir().path_join(str(file.get_value("libraries", tags)))


## Returns the architectures among an export's features. It needs a library for each.
static func architectures(features: PackedStringArray) -> Array[String]:
	return ARCHITECTURES.filter(func(architecture: String) -> bool: return architecture in features)


## Returns where the library for an export belongs, or "" if Salient cannot be built for it.
func path_for(features: PackedStringArray, architecture: String) -> String:
	var holds := func(tag: String) -> bool: return tag == architecture or tag in features and tag not in ARCHITECTURES
	for tags: String in _paths:
		if Array(tags.split(".")).all(holds):
			return _paths[tags]
	return ""


## Says what to do about a library that is missing, or else about a [param file] that comes with it. [param path] is what
## [method path_for] gave.
func remedy(path: String, file: String = path.get_file()) -> String:
	if path.is_empty():
		var platforms: String = ", ".join(PackedStringArray(_paths.keys())).replace(".single.", " on ")
		return "Salient runs only in single precision, and only on these: %s." % platforms
	var name_parts: PackedStringArray = path.get_file().split(".")
	var for_macos: bool = name_parts[1] == "darwin"
	var targets: String = MACOS_TARGETS if for_macos else "%s-%s" % [name_parts[1], name_parts[2]]
	if _game_name() != BUILT_IN_GAME:
		return "To get %s, run \"salient build --target %s\" in the game's module%s." % [
			file, targets.replace(" ", " --target "), " on a Mac" if for_macos else ""]
	return "To get %s, run \"./build.sh package dist/more.zip %s\" in Salient's source%s, and unzip that in this project." % [
		file, targets, " on a Mac" if for_macos else ""]


# The class is looked up by its name, as this script must also load when the editor's own library is missing.
static func _game_name() -> String:
	if not ClassDB.class_exists(&"SalientLink"):
		return BUILT_IN_GAME
	var link: Object = ClassDB.instantiate(&"SalientLink")
	var game_name: String = link.call(&"get_game_name")
	link.free()
	return game_name
