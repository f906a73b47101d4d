extends Node3D
## Goes from one match to another.
##
## As the root scene it plays on a server, and draws that server's map. As the child of a level, it
## plays a local match on that level.

const Browser := preload("res://ui/browser.gd")
const Game := preload("res://game/game.gd")
const Menu := preload("res://ui/menu.gd")

const BARE_SCENE: String = "res://game/game.tscn"
const FIRST_LEVEL: String = "res://levels/depot.tscn"
const VIEWER: String = "res://viewer/viewer.tscn"
## What the player has chosen, which lasts from one scene to the next.
const CHOICES: Array[StringName] = [&"player_name", &"password", &"loadout", &"bots", &"mouse_sensitivity", &"other_players", &"debug_net_graph"]

@onready var _client: NetClient = $NetClient
@onready var _lobby: NetLobby = $NetLobby
@onready var _menu: Menu = $Ui/Menu
@onready var _browser: Browser = $Ui/Browser


func _ready() -> void:
	_menu.join_requested.connect(_join, CONNECT_DEFERRED)
	_menu.local_match_requested.connect(_play_locally, CONNECT_DEFERRED)
	_menu.browse_requested.connect(_browse, CONNECT_DEFERRED)
	_menu.leave_requested.connect(_leave, CONNECT_DEFERRED)
	_menu.watch_requested.connect(_watch, CONNECT_DEFERRED)
	_lobby.signed_in.connect(_menu.show_name)
	_client.connected_to_server.connect(func() -> void: print("Joined the match on ", _client.get_map_name()))
	_client.connection_failed.connect(func(reason: String) -> void: print("Could not connect: ", reason))
	_client.server_disconnected.connect(func(reason: String) -> void: print("Disconnected: ", reason))

	if owner != null:
		_client.map_display = NetClient.MapDisplay.AUTO
		if owner.find_children("*", "", true, false).any(func(node: Node) -> bool: return node is SalientSector):
			_client.local_mode = "warfare"
	if _client.server_address:
		_client.connect_to_server()
	elif _lobby.url:
		_menu.show_lobby(_lobby.url)
		_browse.call_deferred(_lobby.url)
	elif _client.read_command_line:
		_read_bots_option()


func _read_bots_option() -> void:
	var words: PackedStringArray = " ".join(OS.get_cmdline_user_args()).replace("--bots=", "--bots ").split(" ")
	var at: int = words.find("--bots")
	if at < 0:
		return
	var count: String = words[at + 1] if at + 1 < words.size() else ""
	if not count.is_valid_int() or count.to_int() < 0 or count.to_int() > Menu.MAX_BOTS:
		push_error("--bots needs a number from 0 to %d, not \"%s\"" % [Menu.MAX_BOTS, count])
		return
	_client.bots = count.to_int()
	_play_locally.call_deferred()


func _join(address: String) -> void:
	var game: Game = self if owner == null else _switch_to(BARE_SCENE)
	game._client.server_address = address
	game._client.connect_to_server()


func _browse(url: String) -> void:
	if owner != null:
		_switch_to(BARE_SCENE)._browse(url)
		return
	_lobby.url = url
	_browser.open()


func _play_locally() -> void:
	var game: Game = self if owner != null else _switch_to(FIRST_LEVEL)
	game._client.server_address = ""
	game._client.connect_to_server()


# Reloading the scene resets its doors and walls, and stops its local server. A player who came through a
# lobby goes back to it instead, and keeps their party.
func _leave() -> void:
	if _lobby.url:
		_client.disconnect_from_server()
		_menu.reset()
	else:
		_switch_to(owner.scene_file_path if owner != null else FIRST_LEVEL)


func _watch(source: String, password: String) -> void:
	var viewer: Node = (load(VIEWER) as PackedScene).instantiate()
	var replay: NetReplay = viewer.get_node(^"NetReplay")
	replay.read_command_line = false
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
