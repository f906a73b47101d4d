extends Node
## Takes a NetClient into a match and out of it, and back in after the server has gone silent.

const Host := preload("host.gd")
const Level := preload("level.gd")

const DEFAULT_NAME: String = "Player"
const RECONNECT_MSEC: int = 60000

var state := NetClient.State.DISCONNECTED
var status: String = ""
## Counts leaves, so that whoever has run a handler can tell that it has ended the visit.
var number: int = 0
## The name of the map that the scene was found to hold.
var own_map: String = ""
## The seat that a NetLobby gave, if the visit began so. It stands in for server_key and ticket, which
## would otherwise go on to the next server.
var placement: Dictionary = {}
## The NetLobby that points at the client, if any.
var lobby: NetLobby
## Set from entering the tree until the first frame, or until a script connects or disconnects.
var untouched: bool = false

var _client: NetClient
var _link: SalientLink
var _host := Host.new()
var _address: String = ""
var _port: int = 0
## Set from the end of one match until the server's next is joined.
var _between_maps: bool = false
## Until when a join that gets no answer is tried again, by Time.get_ticks_msec.
var _retry_until_msec: int = 0
var _sent_loadout: String = ""
var _sent_others := NetClient.OtherPlayers.INTERPOLATED


func _init(client: NetClient, link: SalientLink) -> void:
	name = "Visit"
	_client = client
	_link = link
	add_child(_host)
	_host.started.connect(_open.bind(0))
	_host.failed.connect(end.bind(false))
	_host.progressed.connect(_say)


func _exit_tree() -> void:
	_host.stop()


## Does what auto_connect asks for, in the first frame.
func begin_unless_touched() -> void:
	if untouched and _client.auto_connect:
		if lobby and lobby.url.strip_edges() and _client.server_address.strip_edges().is_empty():
			lobby._play_unless_used()
		else:
			_client.connect_to_server()
	untouched = false


func go_to(address: String, port: int) -> void:
	_address = address
	_port = port
	placement = {}
	if lobby:
		lobby._give_way()
	join()


func take_seat(seat: Dictionary) -> void:
	placement = seat
	_address = seat["address"]
	join()


## Leaves any match, and joins the last address.
func join(retry_until_msec: int = 0) -> void:
	leave()
	_retry_until_msec = retry_until_msec
	state = NetClient.State.CONNECTING
	if _address.strip_edges().is_empty():
		_host.start(Level.root_of(_client), _client.bots, _client.local_mode)
	else:
		_open(_address, _port)


func leave() -> void:
	number += 1
	untouched = false
	state = NetClient.State.DISCONNECTED
	status = ""
	own_map = ""
	_between_maps = false
	_retry_until_msec = 0
	_host.cancel()
	_link.close()
	_client._forget_match()


## Tells the server of the properties that may change in a match.
func send_choices() -> void:
	if _client.loadout != _sent_loadout:
		_sent_loadout = _client.loadout
		_link.set_loadout(_sent_loadout)
	if _client.other_players != _sent_others:
		_sent_others = _client.other_players
		_link.set_others(_sent_others as SalientLink.Mode)


func show_download(received_bytes: int, total_bytes: int) -> void:
	if state != NetClient.State.CONNECTED:
		state = NetClient.State.DOWNLOADING
		_say("Downloading the map: %s of %s" % [String.humanize_size(received_bytes), String.humanize_size(total_bytes)])


func enter_match() -> void:
	state = NetClient.State.CONNECTED
	_between_maps = false
	if (_client.ticket or placement) and _client.loadout == _sent_loadout:
		_sent_loadout = _link.get_next_loadout()
		_client.loadout = _sent_loadout
	_say("")


func await_next_map() -> void:
	state = NetClient.State.CONNECTING
	_between_maps = true
	_client._forget_match()
	_say("Loading the next map…")


## An end is silent if it was the network that failed.
func end(reason: String, silent: bool) -> void:
	var was_in_match: bool = state == NetClient.State.CONNECTED or _between_maps
	if silent and not was_in_match and Time.get_ticks_msec() < _retry_until_msec:
		join(_retry_until_msec)
	elif _give_up(reason, was_in_match) and silent and was_in_match and _client.auto_reconnect:
		join(Time.get_ticks_msec() + RECONNECT_MSEC)


## Leaves, and says why. It returns false if a handler has connected or disconnected meanwhile.
func _give_up(reason: String, was_in_match: bool) -> bool:
	leave()
	var left: int = number
	_say("%s: %s" % [_name_failure(was_in_match), reason])
	if number == left:
		(_client.server_disconnected if was_in_match else _client.connection_failed).emit(reason)
	return number == left


func _name_failure(was_in_match: bool) -> String:
	return "Disconnected" if was_in_match else "Could not connect"


func _open(address: String, port: int) -> void:
	var host: String = address.strip_edges()
	# An IPv6 address has more colons, and is left whole for the link to refuse by name.
	if host.count(":") == 1:
		port = host.get_slice(":", 1).to_int() if host.get_slice(":", 1).is_valid_int() else 0
		host = host.get_slice(":", 0)
	_sent_loadout = _client.loadout
	_sent_others = NetClient.OtherPlayers.INTERPOLATED
	var key: String = placement.get("key", _client.server_key.strip_edges())
	var ticket: String = placement.get("ticket", _client.ticket.strip_edges())
	var player_name: String = _client.player_name if _client.player_name else DEFAULT_NAME
	_link.open(host, port, key, ticket, _client.password, player_name, _client.cosmetics, _sent_loadout)
	_say("%s to %s:%d…" % ["Reconnecting" if _retry_until_msec > 0 else "Connecting", host, port])


func _say(text: String) -> void:
	status = text
	if lobby:
		lobby._forget_failure()
	_client.status_changed.emit(text)
