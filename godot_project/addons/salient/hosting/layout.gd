@tool
## Where an exported game has its server, and the export options that put it there. It needs no library.

const SHIP_OPTION: String = "salient/ship_server"
const SCENE_OPTION: String = "salient/server_scene"
## This folder is beside the game's program, or on macOS among its resources.
const FOLDER: String = "salient_server"
const GAME_FOLDER: String = "game"
const MACOS_RESOURCES: String = "Contents/Resources"
const MACOS_PROGRAMS: String = "Contents/MacOS"
const PRESETS: String = "res://export_presets.cfg"


## Returns the name of the server's file, on a system as Go calls it. A macOS game has one for each architecture.
static func program_name(system: String, architecture: String) -> String:
	if system == "darwin":
		return "salient-server-" + architecture
	return "salient-server.exe" if system == "windows" else "salient-server"


## Returns where the running game would have the server.
static func shipped_program() -> String:
	var beside: String = OS.get_executable_path().get_base_dir()
	if OS.get_name() == "macOS":
		return beside.path_join(program_name("darwin", Engine.get_architecture_name()))
	return beside.path_join(FOLDER).path_join(program_name(OS.get_name().to_lower(), ""))


## Returns where it would have the maps, rules and scripts.
static func shipped_game() -> String:
	var beside: String = OS.get_executable_path().get_base_dir()
	if OS.get_name() == "macOS":
		beside = beside.get_base_dir().get_base_dir().path_join(MACOS_RESOURCES)
	return beside.path_join(FOLDER).path_join(GAME_FOLDER)


## Returns the scene that the option's value stands for.
static func scene_of(option: String) -> String:
	return option.strip_edges() if option.strip_edges() else str(ProjectSettings.get_setting("application/run/main_scene"))


## Returns the scene of the project's first export preset that ships the server, or "" if none does.
static func shipped_scene() -> String:
	var presets := ConfigFile.new()
	if presets.load(PRESETS) != OK:
		return ""
	for section: String in presets.get_sections():
		if presets.get_value(section, SHIP_OPTION, false) == true:
			return scene_of(str(presets.get_value(section, SCENE_OPTION, "")))
	return ""
