class_name NetHosting
extends RefCounted
## A server that the game runs for its player and their friends: [member NetClient.hosting].
##
## [codeblock]
## client.hosting.server_name = "Ann's game"
## client.hosting.bots = 5
## client.hosting.start()
## client.hosting.join()
## [/codeblock]
## An exported game needs the export option Salient > Ship Server. A game has one such server. It outlives scenes and
## their clients, each of which sees it and gets its signals, and it stops when the game ends. The properties are this
## client's own, and are read by [method start]. No call waits for the server.

## The server takes players.
signal started
## The server could not start or has crashed, or [method fetch_choices] has failed. The reason is a sentence for the player.
signal failed(reason: String)
## A server that had [signal started] has ended, for any cause. After a crash, [signal failed] follows.
signal stopped
## A step of the start has begun, such as "Starting the server…".
signal progressed(text: String)
## The router has answered, or its answer has changed: see [member public_address] and [member router_problem].
signal router_changed

## What [method get_state] returns.
enum State {
	STOPPED, ## The game is not hosting.
	STARTING, ## [signal started] or [signal failed] is to come.
	RUNNING, ## The server takes players.
}

## The choices for [member access].
enum Access {
	THIS_MACHINE, ## Opens nothing to the network, as for a match against bots.
	LOCAL_NETWORK, ## Listens on the machine's IPv4 addresses, and answers [method NetBrowser.scan_lan].
	INTERNET, ## Also listens on IPv6, and asks the router to forward the ports of the game and of voice, through UPnP.
}

const _Level := preload("client/level.gd")
const _Options := preload("hosting/options.gd")
const _Preparation := preload("hosting/preparation.gd")
const _Server := preload("hosting/server.gd")

## The name that lists of servers show: at most 64 bytes. If empty, it is [member SalientGame.server_name].
var server_name: String = ""
## What the other players must give, if anything: at most 64 bytes. [method join] gives it by itself.
var password: String = ""
## How many bots play while the host is alone. Each player who joins takes the place of one. At -1, it is left to
## [member SalientGame.fill_bots].
var bots: int = -1
## One of [method get_modes]. If empty, it is the game's own.
var mode: String = ""
## The first map: one of [method get_maps], or a built-in one. If empty, it is the game's first level.
var map: String = ""
## How many may play, the host included. At 0, it is [member SalientGame.max_players].
var max_players: int = 0
## The game's UDP port, or 0 for any free one. Voice takes the port that is 1,000 above it, if that is free.
var port: int = 7777
## Who can reach the server.
var access: NetHosting.Access = Access.LOCAL_NETWORK
## How long the router keeps the ports open if the game is killed, from 2 seconds to a day. The game renews that as it runs.
var router_lease_s: int = 600:
	set(value):
		router_lease_s = clampi(value, 2, 86400)
## Any other settings of the server, by their keys in its settings file, such as [code]"match.score_limit"[/code].
var settings: Dictionary[String, Variant] = {}

## What players on the Internet type to join, as HOST:PORT. It is empty until the router has opened the game's port.
var public_address: String:
	get:
		return _server.router.public_address
## Tells the player why there is no [member public_address], or why those who use it have no voice. It is empty if all
## is well, and until the router has answered.
var router_problem: String:
	get:
		return _server.router.problem

var _client: NetClient
var _server: _Server = _Server.shared()


func _init(client: NetClient = null) -> void:
	_client = client
	_server.started.connect(_on_started)
	_server.ended.connect(_on_ended)
	_server.progressed.connect(_on_progressed)
	_server.router.changed.connect(_on_router_changed)


## Returns whether this copy of the game has a server. In the editor it always has.
func is_available() -> bool:
	return _Preparation.has_server()


## Finds out what [method get_maps] and [method get_modes] return, and returns whether that worked. Use it with
## [code]await[/code]. In the editor it bakes the game's levels.
func fetch_choices() -> bool:
	var starting: bool = get_state() == State.STARTING
	# A running server's folder must stay as it is.
	if _server.is_launched():
		return true
	_server.preparation.begin(_scene())
	await _server.preparation.finished
	if _server.preparation.problem and not starting:
		failed.emit(_server.preparation.problem)
	return _server.preparation.problem.is_empty()


## Returns the maps of the game's levels, with the default first. It is empty before [method fetch_choices] or a start.
func get_maps() -> PackedStringArray:
	return _choices("maps", "map")


## Returns the modes, as [method get_maps] does the maps. A mode may need something of a map, such as flags.
func get_modes() -> PackedStringArray:
	return _choices("modes", "mode")


## Stops any server that the game hosts, and starts one. [signal started] or [signal failed] follows.
func start() -> void:
	stop()
	_server.start(_Options.new(self), _scene())


## Has the client join the server, as soon as that runs, and makes its player an admin. While the game is hosting, a
## client that connects with an empty address does the same, such as that of the next scene.
func join() -> void:
	if not _client.is_inside_tree():
		push_error("NetClient.hosting.join: the client is not in the tree")
		return
	_client._net_session.go_to("", 0, true)


## Stops the server, which tells its players, and closes the router's ports. If the client had joined the server, it
## leaves with no signal.
func stop() -> void:
	if get_state() == State.STOPPED:
		return
	if _client._net_session.is_hosted():
		_client.disconnect_from_server()
	_server.stop()


## Returns whether the game is hosting.
func get_state() -> NetHosting.State:
	return _server.state


## Returns the port of the running server, or 0.
func get_port() -> int:
	return _server.port


## Returns what players on the local network can type to join, as HOST:PORT, for each of the machine's IPv4 addresses.
func get_local_addresses() -> PackedStringArray:
	var addresses := PackedStringArray()
	if get_state() == State.RUNNING and _server.options.access != Access.THIS_MACHINE:
		for address: String in IP.get_local_addresses():
			if ":" not in address and not address.begins_with("127."):
				addresses.append("%s:%d" % [address, get_port()])
	return addresses


## Removes a player, who is told the reason and may come back. With [code]await[/code], this and the next three methods
## return why they failed, or "".
func kick(player_id: int, reason: String = "") -> String:
	return await _change("kick %d --by id %s" % [player_id, _quoted(reason)])


## Removes a player and keeps them out, also of the servers that the game hosts later. [param length] is such as
## [code]30m[/code] or [code]7d[/code]; if empty, the ban has no end.
func ban(player_id: int, reason: String = "", length: String = "") -> String:
	var flags: String = "--for %s" % _quoted(length) if length else ""
	var listed: Dictionary = await run_command("players")
	for player: Dictionary in listed.get("players", []):
		# A ban covers the player's address too, and this one is the host's.
		if player["id"] == player_id and str(player.get("address")).begins_with("127."):
			flags += " --identity-only"
	return await _change("ban %d --by id %s %s" % [player_id, flags, _quoted(reason)])


## Lifts a ban. The command [code]bans[/code] of [method run_command] lists them, each with its identity.
func unban(identity: String) -> String:
	return await _change("unban --by identity %s" % _quoted(identity))


## Ends the match and goes to another map, with no one dropped.
func change_map(map_name: String) -> String:
	return await _change("map %s" % _quoted(map_name))


## Runs one of the server's admin commands as its owner, such as [code]mute 65537 --for 10m[/code]. With
## [code]await[/code] it returns the answer, which has [code]error[/code] if the command failed. Name players by their
## ids, as a name could pass for a flag.
func run_command(line: String) -> Dictionary:
	return await _server.run(line)


func _change(line: String) -> String:
	var reply: Dictionary = await run_command(line)
	return reply.get("error", "")


static func _quoted(text: String) -> String:
	var line: String = text.replace("\n", " ").strip_escapes().strip_edges()
	return "\"%s\"" % line.replace("\\", "\\\\").replace("\"", "\\\"") if line else ""


func _scene() -> String:
	return _Level.root_of(_client).scene_file_path


func _choices(list: String, default: String) -> PackedStringArray:
	var choices: Dictionary = _server.preparation.choices
	var names: Array = choices.get(list, [])
	var is_default := func(choice: String) -> bool: return choice == choices[default]
	return PackedStringArray(names.filter(is_default) + names.filter(func(choice: String) -> bool: return not is_default.call(choice)))


func _on_started() -> void:
	started.emit()


func _on_ended(reason: String, was_running: bool) -> void:
	if was_running:
		stopped.emit()
	if reason:
		failed.emit(reason)


func _on_progressed(text: String) -> void:
	progressed.emit(text)


func _on_router_changed() -> void:
	router_changed.emit()
