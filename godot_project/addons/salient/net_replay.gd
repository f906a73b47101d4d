@tool
@icon("client/icon.svg")
class_name NetReplay
extends NetClient
## Plays a recorded match, or watches a live one.
##
## It is a [NetClient] that shows everyone. The same scenes, placeholders and signals serve both, so a
## HUD made for a match works here too. In [constant View.EYES] the player who is followed is
## [member NetClient.local_player]; otherwise that is no one, in team 0.
## [br][br]
## [signal NetClient.connected_to_server] says that the replay has loaded, and
## [signal NetClient.connection_failed] why it has not. Nothing can be sent.

## The replay now shows the time that [method seek] asked for. Just before, the joins and leaves that
## make up the difference have been signalled, and the last message of each name again.
signal sought
## Play has reached the end. A live match is followed by the next, if
## [member NetClient.auto_reconnect] is on.
signal finished

## The choices for [member view].
enum View {
	FREE, ## From [member free_position], towards [member NetClient.look].
	BEHIND, ## From behind the player who is followed, turning about them.
	EYES, ## Through their eyes.
}

const _ReplayParts := preload("replay/parts.gd")
const _ReplayPlayers := preload("replay/players.gd")
const _ReplaySession := preload("replay/session.gd")

const _OPTIONS: Dictionary[String, StringName] = {
	"--replay": &"source", "--watch-password": &"watch_password", "--tick": &"_linked_tick", "--follow": &"_linked_player",
}
## A link to a tick starts this long before it, to show what led there.
const _LEAD_IN_SECONDS: float = 3.0
## The properties of a NetClient that do not apply to a replay.
const _HIDDEN: Array[String] = [
	"other_players", "server_address", "server_port", "server_key", "password", "bots", "game", "local_mode", "local_teams",
	"player_name", "cosmetics", "loadout", "capture_mouse", "show_kill_cam", "aim_at_crosshair",
	"simulated_latency_ms", "simulated_jitter_ms", "simulated_loss_percent", "debug_net_graph", "debug_hitboxes",
]

## A [code].srep[/code] file, or a server's address for spectators, such as
## [code]http://192.0.2.7:7778[/code]. [code]--replay SOURCE[/code] on the command line replaces it.
@export_placeholder("A file, or http://HOST:PORT") var source: String = ""
## The spectators' password, if a live server asks for one. It is never saved with the scene.
## [code]--watch-password TEXT[/code] replaces it.
@export_custom(PROPERTY_HINT_PASSWORD, "", PROPERTY_USAGE_EDITOR) var watch_password: String = "":
	set(value):
		watch_password = value
		update_configuration_warnings()
## Pauses the playback, but not the camera. A live match is still buffered meanwhile.
@export var paused: bool = false
## The playback speed, where 1 is real time.
@export_range(0.05, 32.0, 0.05, "exp") var speed: float = 1.0:
	set(value):
		speed = 1.0 if is_nan(value) else clampf(value, 0.05, 32.0)
## Where the camera is. While the player who is followed is not in the match, it stays put.
@export var view: NetReplay.View = View.BEHIND
## How fast the controls move the free camera. Sprinting is five times that.
@export_range(1.0, 200.0, 0.5, "suffix:m/s") var fly_speed: float = 15.0

## The id of the player to follow. If it is 0, as after opening, the first player is chosen.
var followed_id: int = 0
## Where the camera is in [constant View.FREE]. The other views keep it where they are.
var free_position := Vector3.ZERO

var _replay_status: Dictionary = _link.get_replay_status()
var _seeking: bool = false
var _was_finished: bool = false
## How many seconds of the match passed in the last frame.
var _passed: float = 0.0
## What the command line's --tick and --follow say, until the replay has opened.
var _linked_tick: String = ""
var _linked_player: String = ""


func _init() -> void:
	capture_mouse = false
	_players.free()
	_players = _ReplayPlayers.new(self, _link)
	_parts.free()
	_parts = _ReplayParts.new(self)
	_net_session.free()
	var session := _ReplaySession.new(self, _link)
	_net_session = session
	session.opening.connect(_on_opening)
	connected_to_server.connect(_read_replay_status)
	connected_to_server.connect(_go_to_link)


func _validate_property(property: Dictionary) -> void:
	if property["name"] in _HIDDEN:
		property["usage"] = PROPERTY_USAGE_NONE


## Closes any replay and starts to load one, and returns at once.
## [method NetClient.disconnect_from_server] closes it.
func open(from: String = source) -> void:
	source = from
	connect_to_server()


## Goes to a time, in seconds since the match began, or as near as the replay reaches. It shows in the
## next frame.
func seek(seconds: float) -> void:
	if _require_match("seek"):
		_link.seek_replay(seconds)
		_read_replay_status()
		_seeking = true
		_match._clear()
		_net_game.mode.clear()


## Follows the player after the present one, in the order of teams and names. -1 goes back.
func follow_next(step: int = 1) -> void:
	var players: Array[NetPlayer] = get_players()
	players.sort_custom(func(a: NetPlayer, b: NetPlayer) -> bool:
		return a.team < b.team if a.team != b.team else a.player_name.naturalnocasecmp_to(b.player_name) < 0)
	if not players.is_empty():
		followed_id = players[posmod(players.find(get_player(followed_id)) + step, players.size())].id


## Returns the time that is shown, in seconds since the match began.
func get_time() -> float:
	return _replay_status["time"]


## Returns the earliest time: 0, or when a live spectator came in.
func get_start_time() -> float:
	return _replay_status["start"]


## Returns the latest time. In a live match it grows by a few seconds at once.
func get_end_time() -> float:
	return _replay_status["end"]


## Returns whether [member source] is a server.
func is_live() -> bool:
	return _replay_status["live"]


## Returns everyone in the match at the time shown.
func get_players() -> Array[NetPlayer]:
	var players: Array[NetPlayer] = super()
	if local_player.team == 0:
		players.erase(local_player)
	return players


func _enter() -> void:
	if read_command_line and _link.get_parent() == null:
		_Arguments.apply(OS.get_cmdline_user_args(), self, _OPTIONS)
	super()


func _match_time() -> float:
	return get_time()


func _read_match() -> void:
	var number: int = _net_session.number
	var was_seeking: bool = _seeking
	if _net_session.state == State.CONNECTED:
		_play_on()
	_net_game.mode.is_muted = was_seeking
	super()
	if number != _net_session.number or _net_session.state != State.CONNECTED:
		return
	_read_replay_status()
	# A replay shows everything, so a destructible that it does not show has been destroyed.
	_entities.drop_unseen_fixtures()
	if followed_id == 0:
		follow_next()
	if was_seeking:
		sought.emit()
	if number == _net_session.number and _was_finished != _replay_status["finished"]:
		_was_finished = not _was_finished
		if _was_finished:
			finished.emit()
	if number == _net_session.number and _was_finished and is_live() and auto_reconnect and not paused:
		open()


func _go_to_link() -> void:
	if not (_linked_tick + _linked_player + "0").is_valid_int():
		push_error("%s: --tick and --follow on the command line each need a whole number" % name)
	if _linked_tick.is_valid_int():
		seek(_linked_tick.to_float() / SalientMechanicBase.TICK_RATE - _LEAD_IN_SECONDS)
	if _linked_player.is_valid_int():
		followed_id = _linked_player.to_int()
		view = View.EYES
	_linked_tick = ""
	_linked_player = ""


func _play_on() -> void:
	_link.follow_in_replay(followed_id if view == View.EYES else 0)
	var before: float = get_time()
	if not paused and not _seeking:
		_link.play_replay(get_process_delta_time() * speed)
	_read_replay_status()
	_passed = get_time() - before
	_seeking = false


func _read_replay_status() -> void:
	_replay_status = _link.get_replay_status()


func _on_opening() -> void:
	_seeking = false
	_was_finished = false
	followed_id = 0
	_read_replay_status()
