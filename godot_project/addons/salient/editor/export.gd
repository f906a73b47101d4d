@tool
extends EditorExportPlugin
## Leaves the editor's scripts out of an exported game, and puts the library's licences beside it.
## Godot copies the library itself, and never sees the server.

const NOTICE: String = "LICENSE.salient.txt"

var _addon: String


func _init() -> void:
	var script: Script = get_script()
	_addon = script.resource_path.get_base_dir().get_base_dir()


# Plugins run in the order of their names, and this must come before the one that compiles GDScript.
func _get_name() -> String:
	return "Addon Salient"


func _export_begin(_features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	var licences: String = _addon.path_join("bin/LICENSES.txt")
	if path.get_extension() not in ["pck", "zip"] and FileAccess.file_exists(licences):
		var target: String = path.get_base_dir().path_join(NOTICE)
		if DirAccess.copy_absolute(licences, target) != OK:
			push_warning("Salient: cannot write %s; ship %s with the game" % [target, licences])


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	# A filter such as * would put the library in the pack too. The game would find that copy first,
	# and cannot load it from there.
	if path.begins_with(_addon.path_join("editor/")) or path.begins_with(_addon.path_join("bin/libsalient.")):
		skip()
