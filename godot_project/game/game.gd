extends Node3D
## Goes from one match to another.
##
## As the root scene it plays on a server, and draws that server's map. As the child of a level, it
## plays a local match on that level.

const Browser := preload("res://ui/browser.gd")
const Game := preload("res://game/game.gd")
const Host := preload("res://ui/host.gd")
const Lan := preload("res://ui/lan.gd")
const Menu := preload("res://ui/menu.gd")

const BARE_SCENE: String = "res://game/game.tscn"
const FIRST_LEVEL: String = "res://levels/depot.tscn"
const VIEWER: String = "res://viewer/viewer.tscn"
## What the player has chosen, which lasts from one scene to the next.
const CHOICES: Array[StringName] = [&"player_name", &"password", &"loadout", &"bots", &"mouse_sensitivity", &"other_players", &"debug_net_graph"]
## Any of these on the command line starts a local match.
const LOCAL_OPTIONS: Array[String] = ["--bots", "--mode", "--teams"]

var _level_mode: String = ""

@onready var _client: NetClient = $NetClient
@onready var _effects: NetEffects = $NetClient/Effects
@onready var _lobby: NetLobby = $NetLobby
@onready var _menu: Menu = $Ui/Menu
@onready var _browser: Browser = $Ui/Browser


func _ready() -> void:
	_menu.join_requested.connect(_join, CONNECT_DEFERRED)
	_menu.local_match_requested.connect(_play_locally, CONNECT_DEFERRED)
	_menu.browse_requested.connect(_browse, CONNECT_DEFERRED)
	_menu.leave_requested.connect(_leave, CONNECT_DEFERRED)
	_menu.watch_requested.connect(_watch, CONNECT_DEFERRED)
	_menu.panel_opened.connect(_browser.close)
	($Ui/Host as Host).join_requested.connect(_join.bind(""), CONNECT_DEFERRED)
	($Ui/Lan as Lan).join_requested.connect(_join, CONNECT_DEFERRED)
	_lobby.signed_in.connect(_menu.show_name)
	_client.connected_to_server.connect(func() -> void: print("Joined the match on ", _client.get_map_name()))
	_client.connection_failed.connect(func(reason: String) -> void: print("Could not connect: ", reason))
	_client.server_disconnected.connect(func(reason: String) -> void: print("Disconnected: ", reason))

	if owner != null:
		_client.map_display = NetClient.MapDisplay.AUTO
		if owner.find_children("*", "", true, false).any(func(node: Node) -> bool: return node is SalientSector):
			_client.local_mode = "warfare"
	_level_mode = _client.local_mode
	if _client.server_address:
		_client.connect_to_server()
	elif _lobby.url:
		_menu.show_lobby(_lobby.url)
		_browse.call_deferred(_lobby.url)
	elif _client.read_command_line:
		_read_local_options()


func _read_local_options() -> void:
	var words: PackedStringArray = " ".join(OS.get_cmdline_user_args()).replace("=", " ").split(" ")
	if not LOCAL_OPTIONS.any(words.has):
		return
	var bots: int = _read_number(words, "--bots", _client.bots, 0, Menu.MAX_BOTS)
	var teams: int = _read_number(words, "--teams", 2, 2, SalientLink.MAX_TEAMS)
	if bots >= 0 and teams >= 0:
		_client.bots = bots
		_play_locally.call_deferred(_read_option(words, "--mode", "deathmatch" if "--teams" in words else ""), teams)


static func _read_option(words: PackedStringArray, option: String, default: String) -> String:
	var at: int = words.find(option)
	return default if at < 0 else words[at + 1] if at + 1 < words.size() else ""


# Returns -1 after an error.
static func _read_number(words: PackedStringArray, option: String, default: int, least: int, most: int) -> int:
	var text: String = _read_option(words, option, str(default))
	if text.is_valid_int() and text.to_int() >= least and text.to_int() <= most:
		return text.to_int()
	push_error("%s needs a number from %d to %d, not \"%s\"" % [option, least, most, text])
	return -1


# An empty address is that of the server which this game hosts.
func _join(address: String) -> void:
	if address:
		_client.hosting.stop()
	var game: Game = self if owner == null else _switch_to(BARE_SCENE)
	game._client.server_address = address
	game._client.connect_to_server()


func _browse(url: String) -> void:
	_client.hosting.stop()
	_menu.close_panels()
	if owner != null:
		_switch_to(BARE_SCENE)._browse(url)
		return
	_lobby.url = url
	_browser.open()


# An empty mode is the level's own.
func _play_locally(mode: String, teams: int) -> void:
	_client.hosting.stop()
	var game: Game = self if owner != null else _switch_to(FIRST_LEVEL)
	game._client.local_mode = mode if mode else game._level_mode
	game._client.local_teams = teams
	game._client.server_address = ""
	game._client.connect_to_server()


# Reloading the scene resets its doors and walls, and stops its local server. A player who came through a
# lobby goes back to it instead, and keeps their party.
func _leave() -> void:
	_client.hosting.stop()
	if _lobby.url:
		_client.disconnect_from_server()
		_menu.reset()
	else:
		_switch_to(owner.scene_file_path if owner != null else FIRST_LEVEL)


func _watch(source: String, password: String) -> void:
	_client.hosting.stop()
	var viewer: Node = (load(VIEWER) as PackedScene).instantiate()
	var replay: NetReplay = viewer.get_node(^"NetReplay")
	replay.read_command_line = false
	(viewer.get_node(^"NetReplay/Effects") as NetEffects).volume = _effects.volume
	replay.source = source
	replay.watch_password = password
	_replace_scene(viewer)


func _switch_to(path: String) -> Game:
	var scene: Node = (load(path) as PackedScene).instantiate()
	var game: Game = scene if scene is Game else scene.get_node(^"Game")
	var client: NetClient = game.get_node(^"NetClient")
	client.read_command_line = false
	(game.get_node(^"NetLobby") as NetLobby).read_command_line = false
	for choice: StringName in CHOICES:
		client.set(choice, _client.get(choice))
	(game.get_node(^"NetClient/Voice") as NetVoice).copy_settings($NetClient/Voice as NetVoice)
	_replace_scene(scene)
	game._menu.copy_fields(_menu)
	return game


func _replace_scene(scene: Node) -> void:
	var tree: SceneTree = get_tree()
	var old: Node = tree.current_scene
	tree.root.remove_child(old)
	old.queue_free()
	tree.root.add_child(scene)
	tree.current_scene = scene
