@tool
extends EditorExportPlugin
## Leaves the editor's scripts out of an exported game, adds its levels' maps, puts the library's licences beside it, and
## reports an export for which the addon has no library. Godot copies the library itself, and never sees the server.

const Libraries := preload("libraries.gd")

const NOTICE: String = "LICENSE.salient.txt"

var _addon: String
## False when exporting only a pack, which holds no library. A zip counts as a pack, except for macOS.
var _is_program: bool = false
## The maps that are in the export so far.
var _maps: Dictionary[String, bool] = {}


func _init() -> void:
	var script: Script = get_script()
	_addon = script.resource_path.get_base_dir().get_base_dir()


# Plugins run in the order of their names, and this must come before the one that compiles GDScript.
func _get_name() -> String:
	return "Addon Salient"


func _export_begin(features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	_is_program = path.get_extension() != "pck" and (path.get_extension() != "zip" or "macos" in features)
	_maps.clear()
	var licences: String = _addon.path_join("bin/LICENSES.txt")
	if path.get_extension() not in ["pck", "zip"] and FileAccess.file_exists(licences):
		var target: String = path.get_base_dir().path_join(NOTICE)
		if DirAccess.copy_absolute(licences, target) != OK:
			push_warning("Salient: cannot write %s; ship %s with the game" % [target, licences])


func _export_file(path: String, _type: String, features: PackedStringArray) -> void:
	if _is_program and path == _addon.path_join("bin/salient.gdextension"):
		_require_libraries(Libraries.new(path), features)
	# A filter such as * would put the library in the pack too. The game would find that copy first,
	# and cannot load it from there.
	if path.begins_with(_addon.path_join("editor/")) or path.begins_with(_addon.path_join("bin/libsalient.")):
		skip()
	elif path.get_extension() in ["tscn", "scn"]:
		_add_map(path.get_basename() + ".smap")
	elif path.get_extension() == "smap": # The export filter included it, and its scene may have added it too.
		_add_map(path)
		skip()


# A player who has a level's map does not download it.
func _add_map(path: String) -> void:
	if not _maps.has(path) and FileAccess.file_exists(path):
		_maps[path] = true
		add_file(path, FileAccess.get_file_as_bytes(path), false)


func _require_libraries(libraries: Libraries, features: PackedStringArray) -> void:
	var platform: EditorExportPlatform = get_export_platform()
	for architecture: String in Libraries.architectures(features):
		var library: String = libraries.path_for(features, architecture)
		if library and FileAccess.file_exists(library):
			continue
		var problem: String = "The addon has no library for %s on %s, so the game could not start." % [platform.get_os_name(), architecture]
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Salient", problem + " " + libraries.remedy(library))
		# Adding a file that does not exist makes the export fail, which an error message alone does not.
		if library.is_empty():
			add_shared_object(_addon.path_join("bin/libsalient.%s.%s" % [platform.get_os_name().to_lower(), architecture]), [], "")
