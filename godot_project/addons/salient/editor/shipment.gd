@tool
## The server and its files, as one export ships them. They are collected in a working folder, from which Godot copies
## them as it does a library. So it also puts them in an archive or a bundle, and signs the program.

const Command := preload("../bake/command.gd")
const Layout := preload("../hosting/layout.gd")
const _Libraries := preload("libraries.gd")

const LICENCES: String = "LICENSES.txt"
## The salient command lists in this file what it has written to a game's folder.
const LIST: String = ".salient-files"
const EXECUTABLE: int = 0x1ed # 0755

## The folder in the export for each file or folder that Godot is to copy.
var targets: Dictionary[String, String] = {}

var _addon: String
var _features: PackedStringArray
var _staged: String = Command.project_folder().path_join("shipment")
## The server's folder in the export, or "" for an archive or a bundle, which Godot makes anew.
var _shipped: String = ""
var _programs := PackedStringArray()


func _init(addon: String, features: PackedStringArray, game_path: String) -> void:
	_addon = addon
	_features = features
	if "macos" not in features and game_path.get_extension() != "zip":
		_shipped = game_path.get_base_dir().path_join(Layout.FOLDER)


## Removes what an earlier export has shipped to the same place, and nothing else. The server would run a script that
## was left behind.
func remove_earlier() -> void:
	var game: String = _shipped.path_join(Layout.GAME_FOLDER)
	if _shipped.is_empty() or not FileAccess.file_exists(game.path_join(LIST)):
		return
	for file: String in _files_of(game):
		DirAccess.remove_absolute(game.path_join(file))
	for file: String in [Layout.GAME_FOLDER.path_join(LIST), LICENCES, Layout.program_name("linux", ""), Layout.program_name("windows", "")]:
		DirAccess.remove_absolute(_shipped.path_join(file))
	_remove_if_empty(_shipped)


## Fills [member targets]. [param write_game] writes the game's folder to a path, and like this method returns why it
## failed, or "".
func stage(write_game: Callable) -> String:
	var folder: String = _staged.path_join(Layout.FOLDER)
	var game: String = folder.path_join(Layout.GAME_FOLDER)
	DirAccess.make_dir_recursive_absolute(folder)
	var problem: String = _copy(_addon.path_join("bin/" + LICENCES), folder.path_join(LICENCES))
	for architecture: String in _Libraries.architectures(_features):
		problem = problem if problem else _stage_program(architecture)
	problem = problem if problem else write_game.call(game)
	if "macos" not in _features:
		targets[folder] = ""
		return problem
	# For macOS, Godot would take a folder for a framework.
	var resources: String = Layout.MACOS_RESOURCES.path_join(Layout.FOLDER)
	targets[folder.path_join(LICENCES)] = resources
	for file: String in _files_of(game):
		targets[game.path_join(file)] = resources.path_join(Layout.GAME_FOLDER).path_join(file).get_base_dir()
	return problem


## Makes the shipped program executable, as Godot's copy of it is not.
func finish() -> void:
	for program: String in _programs:
		var path: String = _shipped.path_join(program)
		if _shipped and OS.get_name() != "Windows" and FileAccess.file_exists(path):
			FileAccess.set_unix_permissions(path, EXECUTABLE)


func _stage_program(architecture: String) -> String:
	var libraries := _Libraries.new(_addon.path_join("bin/salient.gdextension"))
	var library: String = libraries.path_for(_features, architecture)
	if library.is_empty():
		return libraries.remedy(library)
	# A library is called libsalient.SYSTEM.PROCESSOR, and its programs are in SYSTEM-PROCESSOR.
	var parts: PackedStringArray = library.get_file().split(".")
	var source: String = "bin/%s-%s/salient-server%s" % [parts[1], parts[2], ".exe" if parts[1] == "windows" else ""]
	if not FileAccess.file_exists(_addon.path_join(source)):
		return "the addon has no server for %s on %s. %s" % [parts[1], architecture, libraries.remedy(library, source)]
	_programs.append(Layout.program_name(parts[1], architecture))
	targets[_staged.path_join(_programs[-1])] = Layout.MACOS_PROGRAMS if "macos" in _features else Layout.FOLDER
	return _copy(_addon.path_join(source), _staged.path_join(_programs[-1]))


static func _copy(from: String, to: String) -> String:
	if not FileAccess.file_exists(from):
		return "%s is missing; install the whole addon" % from
	var error: Error = DirAccess.copy_absolute(from, to)
	return "" if error == OK else "cannot write %s: %s" % [to, error_string(error)]


static func _files_of(game: String) -> Array:
	var list: String = game.path_join(LIST)
	var names: Array = FileAccess.get_file_as_string(list).split("\n", false) if FileAccess.file_exists(list) else PackedStringArray()
	return names.filter(func(file: String) -> bool: return ".." not in file.split("/"))


static func _remove_if_empty(folder: String) -> void:
	for child: String in DirAccess.get_directories_at(folder):
		_remove_if_empty(folder.path_join(child))
	DirAccess.remove_absolute(folder) # This fails for a folder that has files.
