extends Node
## Connects a NetClient to a match, disconnects it, and reconnects it after a lost connection.

const Host := preload("host.gd")
const Leftovers := preload("leftovers.gd")
const Level := preload("level.gd")
const _Address := preload("address.gd")
const _HostedMatch := preload("hosted_match.gd")
const _Retry := preload("retry.gd")

const DEFAULT_NAME: String = "Player"
const NEW_KEY: String = "another server answers at this address, or the server has a new key. Connect again only if you expect that"

var state := NetClient.State.DISCONNECTED
var status: String = ""
## Increases at each leave, so that code can tell whether a signal's handler ended the session.
var number: int = 0
## The name of the map that the scene was found to hold.
var own_map: String = ""
## The placement that a NetLobby gave, if the session began through one. It overrides server_key and ticket
## without changing them, so that its key and ticket are not sent to the next server.
var placement: Dictionary = {}
## The NetLobby that points at the client, if any.
var lobby: NetLobby
## Set from entering the tree until the first frame, or until a script connects or disconnects.
var untouched: bool = false
## Set while reconnecting, until the player is in a match or a queue again.
var retry: _Retry
## As in NetClient.
var queue_place: int = 0
var queue_length: int = 0

var _client: NetClient
var _link: SalientLink
var _host := Host.new()
var _hosted := _HostedMatch.new()
## Set if the last address was empty while this game was hosting, so that it stands for that server.
var _joins_hosted: bool = false
var _address: String = ""
var _port: int = 0
## Set from the end of one match until the server's next is joined.
var _between_maps: bool = false
## The ticket that admitted the player, and the address where it did. It is sent to no other address.
var _used_ticket: String = ""
var _used_at: String = ""
## The ticket that the link was last opened with.
var _sent_ticket: String = ""
var _sent_to: String = ""
var _sent_loadout: String = ""
var _sent_kill_cam: bool = false
var _sent_others := NetClient.OtherPlayers.INTERPOLATED


func _init(client: NetClient, link: SalientLink) -> void:
	name = "Session"
	_client = client
	_link = link
	add_child(_host)
	_host.started.connect(_open.bind(0))
	_host.failed.connect(end.bind(SalientLink.FAILURE_FINAL))
	_host.progressed.connect(_set_status)
	add_child(_hosted)
	_hosted.started.connect(_open.bind(0))
	_hosted.failed.connect(end.bind(SalientLink.FAILURE_FINAL))
	_hosted.progressed.connect(_set_status)


func _process(_delta: float) -> void:
	if retry == null or not retry.waiting:
		return
	if retry.is_over() or not _client.auto_reconnect:
		_give_up(retry.reason, false)
	elif retry.is_due() and _has_lobby():
		lobby._rejoin(placement, retry)
	elif retry.is_due():
		resume(placement)


func _exit_tree() -> void:
	_host.stop()


## Connects in the first frame if auto_connect is set, unless a script has already connected or disconnected.
func begin_unless_touched() -> void:
	if untouched and _client.auto_connect:
		if lobby and lobby.url.strip_edges() and not _HostedMatch.exists() and _client.server_address.strip_edges().is_empty():
			lobby._play_unless_used()
		else:
			_client.connect_to_server()
	untouched = false


## With [param hosted], an empty address never starts a local match.
func go_to(address: String, port: int, hosted: bool = false) -> void:
	_address = address
	_joins_hosted = hosted or _HostedMatch.exists()
	_port = port
	placement = {}
	if lobby:
		lobby._give_way()
	join()


func take_seat(seat: Dictionary) -> void:
	placement = seat
	_address = _addresses_of(seat)
	join()


static func _addresses_of(seat: Dictionary) -> String:
	return "%s,%s" % [seat["address"], seat["other_address"]] if seat.get("other_address") else seat["address"]


## Leaves any match, and joins the last address.
func join() -> void:
	leave()
	state = NetClient.State.CONNECTING
	_connect()


## Makes the next attempt to reconnect, with a new seat from the lobby or with the previous one.
func resume(seat: Dictionary) -> void:
	var ongoing: _Retry = retry
	leave()
	retry = ongoing
	retry.waiting = false
	state = NetClient.State.CONNECTING
	placement = seat
	_address = _addresses_of(seat) if seat.has("address") else _address
	_connect()


func leave() -> void:
	number += 1
	untouched = false
	state = NetClient.State.DISCONNECTED
	status = ""
	own_map = ""
	queue_place = 0
	queue_length = 0
	_between_maps = false
	retry = null
	if lobby:
		lobby._stop_rejoin()
	_host.cancel()
	_hosted.cancel()
	_link.close()
	_client._forget_match()


## Tells the server of the properties that may change in a match.
func send_choices() -> void:
	if _client.loadout != _sent_loadout:
		_sent_loadout = _client.loadout
		_link.set_loadout(_sent_loadout)
	if _client.show_kill_cam != _sent_kill_cam:
		_sent_kill_cam = _client.show_kill_cam
		_link.set_kill_cam(_sent_kill_cam)
	if _client.other_players != _sent_others:
		_sent_others = _client.other_players
		_link.set_others(_sent_others as SalientLink.Mode)


func show_place(place: int, length: int) -> void:
	queue_place = place
	queue_length = length
	if place > 0:
		retry = null
		_set_status("The server is full. You are number %d of %d in the queue" % [place, length])
	else:
		_set_status("Joining %s…" % _sent_to)


func show_queue(place: int) -> void:
	state = NetClient.State.DOWNLOADING
	_set_status("Waiting to download the map: number %d in the queue" % place)


func show_download(received_bytes: int, total_bytes: int) -> void:
	if state != NetClient.State.CONNECTED:
		state = NetClient.State.DOWNLOADING
		_set_status("Downloading the map: %s of %s" % [String.humanize_size(received_bytes), String.humanize_size(total_bytes)])


func enter_match() -> void:
	if OS.is_debug_build() and not _between_maps and retry == null:
		for warning: String in Leftovers.find(_client):
			push_warning("NetClient: " + warning)
	state = NetClient.State.CONNECTED
	_between_maps = false
	retry = null
	if _sent_ticket and placement.is_empty():
		_used_ticket = _sent_ticket
		_used_at = _sent_to
	if _sent_ticket and _client.loadout == _sent_loadout:
		_sent_loadout = _link.get_next_loadout()
		_client.loadout = _sent_loadout
	_set_status("")


func await_next_map() -> void:
	state = NetClient.State.CONNECTING
	_between_maps = true
	_client._forget_match()
	_set_status("Loading the next map…")


func end(reason: String, failure: SalientLink.Failure) -> void:
	var was_in_match: bool = state == NetClient.State.CONNECTED or _between_maps
	if retry != null and _is_worth_retrying(failure):
		_wait_to_retry(retry, reason, failure)
		return
	var may_return: bool = failure in [SalientLink.FAILURE_CONNECTION_LOST, SalientLink.FAILURE_SERVER_STOPPED]
	# The server keeps a place in its queue for a minute.
	if queue_place > 0 and may_return and _client.auto_reconnect:
		_wait_to_retry(_Retry.new(reason), reason, failure)
		return
	# The next attempt forgets a key that the client pinned by itself, but not one that it was given.
	if failure == SalientLink.FAILURE_WRONG_KEY and placement.is_empty() and _client.server_key.strip_edges().is_empty():
		reason = NEW_KEY
	if _give_up(reason, was_in_match) and was_in_match and may_return and _client.auto_reconnect:
		_wait_to_retry(_Retry.new(reason), reason, failure)


func _is_worth_retrying(failure: SalientLink.Failure) -> bool:
	if failure in [SalientLink.FAILURE_TICKET_REFUSED, SalientLink.FAILURE_WRONG_KEY]:
		return _has_lobby()
	return failure != SalientLink.FAILURE_FINAL


func _has_lobby() -> bool:
	return lobby != null and not placement.is_empty()


func _wait_to_retry(ongoing: _Retry, reason: String, failure: SalientLink.Failure) -> void:
	leave()
	retry = ongoing
	retry.reason = reason
	retry.failure = failure
	retry.schedule()
	state = NetClient.State.CONNECTING
	_set_status(_reconnecting())


func _reconnecting() -> String:
	return "Reconnecting (%s)…" % retry.cause


## Leaves, and says why. It returns false if a handler has connected or disconnected meanwhile.
func _give_up(reason: String, was_in_match: bool) -> bool:
	leave()
	var left: int = number
	_set_status("%s: %s" % [_failure_title(was_in_match), reason])
	if number == left:
		(_client.server_disconnected if was_in_match else _client.connection_failed).emit(reason)
	return number == left


func _failure_title(was_in_match: bool) -> String:
	return "Disconnected" if was_in_match else "Could not connect"


func _connect() -> void:
	if is_hosted():
		_host.stop()
		_hosted.start(_link.get_identity())
	elif is_local():
		_host.start(Level.root_of(_client), _client.bots, _client.local_mode, _client.local_teams, _client.game)
	else:
		_open(_address, _port)


func is_local() -> bool:
	return _address.strip_edges().is_empty()


## Whether the last address is that of the server which this game hosts.
func is_hosted() -> bool:
	return _joins_hosted and is_local()


func _open(address: String, port: int) -> void:
	_sent_loadout = _client.loadout
	_sent_kill_cam = false
	_sent_others = NetClient.OtherPlayers.INTERPOLATED
	_sent_to = _Address.with_port(address, port)
	_sent_ticket = _choose_ticket()
	# A local match is the game's own process, and server_key is for the server that the game will ship with.
	var key: String = "" if is_local() else placement.get("key", _client.server_key.strip_edges())
	# A proof of the password lets an impostor guess it offline, so the key of a server with a password stays
	# pinned between sessions.
	var pin: bool = not is_local() and (retry != null or not _client.password.is_empty())
	var player_name: String = _client.player_name if _client.player_name else DEFAULT_NAME
	_link.set_wait_in_queue(_client.wait_in_queue)
	var password: String = _hosted.password if is_hosted() else _client.password
	_link.open(_sent_to, key, pin, _sent_ticket, password, player_name, _client.cosmetics, _sent_loadout)
	_set_status(_reconnecting() if retry != null else "Connecting to %s…" % _sent_to)


func _choose_ticket() -> String:
	if placement:
		return placement["ticket"]
	var ticket: String = _client.ticket.strip_edges()
	return "" if is_local() or (ticket == _used_ticket and _sent_to != _used_at) else ticket


func _set_status(text: String) -> void:
	status = text
	if lobby:
		lobby._forget_failure()
	_client.status_changed.emit(text)
