@tool
extends EditorExportPlugin
## Leaves the editor's scripts and the source of modes out of an exported game, adds its levels' maps, puts the library's
## licences beside it, and can write the server's folder or ship the server. It reports an export for which the addon has
## no library. Godot copies the library itself.

const _Libraries := preload("libraries.gd")
const ModeHelpers := preload("mode_helpers.gd")
const _ModeStub := preload("mode_stub.gd")
const _Shipment := preload("shipment.gd")
const Layout := preload("../hosting/layout.gd")
const Scripts := preload("../design/scripts.gd")

const NOTICE: String = "LICENSE.salient.txt"
const FOLDER_OPTION: String = "salient/server_folder"

var _addon: String
## False when exporting only a pack, which holds no library. A zip counts as a pack, except for macOS.
var _is_program: bool = false
## The maps that are in the export so far.
var _maps: Dictionary[String, bool] = {}
var _stubs: _ModeStub
## The scripts that only modes use.
var _helpers := PackedStringArray()
## Null unless a program is being exported.
var _shipment: _Shipment


func _init() -> void:
	var script: Script = get_script()
	_addon = script.resource_path.get_base_dir().get_base_dir()


# Plugins run in the order of their names, and this must come before the one that compiles GDScript.
func _get_name() -> String:
	return "Addon Salient"


func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _get_export_options(_platform: EditorExportPlatform) -> Array[Dictionary]:
	return [
		{"option": {"name": FOLDER_OPTION, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_DIR}, "default_value": ""},
		{"option": {"name": Layout.SHIP_OPTION, "type": TYPE_BOOL}, "default_value": false},
		{"option": {"name": Layout.SCENE_OPTION, "type": TYPE_STRING, "hint": PROPERTY_HINT_FILE, "hint_string": "*.tscn,*.scn"}, "default_value": ""},
	]


func _export_begin(features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	_is_program = path.get_extension() != "pck" and (path.get_extension() != "zip" or "macos" in features)
	_maps.clear()
	_stubs = null
	_helpers = ModeHelpers.new().find()
	_write_server_folder(path)
	_ship_server(features, path)
	var licences: String = _addon.path_join("bin/LICENSES.txt")
	if path.get_extension() not in ["pck", "zip"] and FileAccess.file_exists(licences):
		var target: String = path.get_base_dir().path_join(NOTICE)
		if DirAccess.copy_absolute(licences, target) != OK:
			push_warning("Salient: cannot write %s; ship %s with the game" % [target, licences])


func _export_end() -> void:
	if _shipment != null:
		_shipment.finish()
	_shipment = null


func _export_file(path: String, _type: String, features: PackedStringArray) -> void:
	if _is_program and path == _addon.path_join("bin/salient.gdextension"):
		_require_libraries(_Libraries.new(path), features)
	# A filter such as * would put the library in the pack too. The game would find that copy first,
	# and cannot load it from there.
	if path.begins_with(_addon.path_join("editor/")) or path.begins_with(_addon.path_join("bin/libsalient.")) or path in _helpers:
		skip()
	elif path.get_extension() == "gd" and not path.begins_with(_addon + "/") and Scripts.base_of(path) == "SalientMode":
		_stubs = _stubs if _stubs != null else _ModeStub.new(_helpers)
		add_file(path, _stubs.source_of(path).to_utf8_buffer(), false)
		skip()
	elif path.get_extension() in ["tscn", "tres"] and _has_built_in_mode(path):
		_fail("%s has a mode as a built-in script, whose source every player would get. Save the script to a file of its own." % path)
		skip()
	elif path.get_extension() in ["tscn", "scn"]:
		_add_map(path.get_basename() + ".smap")
	elif path.get_extension() == "smap": # The export filter included it, and its scene may have added it too.
		_add_map(path)
		skip()


func _write_server_folder(game_path: String) -> void:
	var folder: String = _text_option(FOLDER_OPTION)
	if folder.is_empty():
		return
	folder = _absolute(folder)
	var game_folder: String = _absolute(game_path).get_base_dir()
	if game_folder != _absolute("res://") and (folder + "/").begins_with(game_folder + "/"):
		_fail("The server's folder is inside the game's, so players would get the source of the modes. Choose one outside %s." % game_folder)
		return
	var problem: String = _write_game(folder)
	if problem.is_empty():
		print("Salient: wrote the server's folder %s" % folder)
	else:
		_fail("The server's folder was not written: %s" % problem)


func _ship_server(features: PackedStringArray, game_path: String) -> void:
	if game_path.get_extension() == "pck":
		return
	_shipment = _Shipment.new(_addon, features, _absolute(game_path))
	_shipment.remove_earlier()
	if get_option(Layout.SHIP_OPTION) != true:
		return
	var problem: String = _shipment.stage(_write_game)
	if problem:
		_fail("The server was not shipped: %s" % problem)
		return
	for source: String in _shipment.targets:
		add_shared_object(source, [], _shipment.targets[source])


# Writes the game's folder. Returns why that failed, or "".
func _write_game(folder: String) -> String:
	var scene: String = Layout.scene_of(_text_option(Layout.SCENE_OPTION))
	# That script needs the library, and this one must load without it.
	return load(_addon.path_join("editor/server_folder.gd")).call(&"write", scene, folder)


# A preset that lacks the option can give null, and not its default.
func _text_option(option: String) -> String:
	var value: Variant = get_option(option)
	return str(value).strip_edges() if value != null else ""


static func _absolute(path: String) -> String:
	return ProjectSettings.globalize_path("res://".path_join(path) if path.is_relative_path() else path).simplify_path()


static func _has_built_in_mode(path: String) -> bool:
	for source: String in Scripts.built_into(path):
		if Scripts.base_of_source(source, path) == "SalientMode":
			return true
	return false


func _fail(problem: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Salient", problem)
	# Adding a file that does not exist makes the export fail, which an error message alone does not.
	add_shared_object("res://see_the_error_from_salient", [], "")


# A player who has a level's map does not download it.
func _add_map(path: String) -> void:
	if not _maps.has(path) and FileAccess.file_exists(path):
		_maps[path] = true
		add_file(path, FileAccess.get_file_as_bytes(path), false)


func _require_libraries(libraries: _Libraries, features: PackedStringArray) -> void:
	var platform: EditorExportPlatform = get_export_platform()
	for architecture: String in _Libraries.architectures(features):
		var library: String = libraries.path_for(features, architecture)
		if library and FileAccess.file_exists(library):
			continue
		var problem: String = "The addon has no library for %s on %s, so the game could not start." % [platform.get_os_name(), architecture]
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Salient", problem + " " + libraries.remedy(library))
		# Adding a file that does not exist makes the export fail, which an error message alone does not.
		if library.is_empty():
			add_shared_object(_addon.path_join("bin/libsalient.%s.%s" % [platform.get_os_name().to_lower(), architecture]), [], "")
