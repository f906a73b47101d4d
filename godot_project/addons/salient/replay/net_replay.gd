@tool
@icon("../client/icon.svg")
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

enum View {
	FREE, ## From [member free_position], towards [member NetClient.look].
	BEHIND, ## From behind the player who is followed, turning about them.
	EYES, ## Through their eyes.
}

const _ReplayParts := preload("parts.gd")
const _ReplayPlayers := preload("players.gd")

const _OPTIONS: Dictionary[String, StringName] = {"--replay": &"source", "--watch-password": &"watch_password"}
## The properties of a NetClient that only playing has a use for.
const _HIDDEN: Array[String] = [
	"other_players", "server_address", "server_port", "server_key", "password", "bots", "local_mode", "player_name", "cosmetics", "loadout", "capture_mouse",
	"simulated_latency", "simulated_jitter", "simulated_loss", "debug_net_graph", "debug_hitboxes",
]
const _BEHIND_OFFSET := Vector3(0.0, 0.5, 3.5)
const _BEHIND_PITCH: float = -0.2
const _SHOULDER_HEIGHT: float = 1.5
const _WALL_GAP: float = 0.25

## A [code].srep[/code] file, or a server's address for spectators, such as
## [code]http://192.0.2.7:7778[/code]. [code]--replay SOURCE[/code] on the command line replaces it.
@export_placeholder("A file, or http://HOST:PORT") var source: String = ""
## What a live server may ask for. [code]--watch-password TEXT[/code] replaces it.
@export var watch_password: String = ""
## Stops the match, but not the camera. A live match is kept meanwhile.
@export var paused: bool = false
## How many seconds of the match pass in one.
@export_range(0.05, 32.0, 0.05, "exp") var speed: float = 1.0:
	set(value):
		speed = 1.0 if is_nan(value) else clampf(value, 0.05, 32.0)
## Where the camera is. While the player who is followed is not in the match, it stays put.
@export var view: View = View.BEHIND
## How fast the controls move the free camera. Sprinting is five times that.
@export_range(1.0, 200.0, 0.5, "suffix:m/s") var fly_speed: float = 15.0

## Who is followed. If it is 0, as after opening, the first player is taken.
var followed_id: int = 0
## Where the camera is in [constant View.FREE]. The other views keep it where they are.
var free_position := Vector3.ZERO

var _tape: Dictionary = _link.get_replay_status()
var _seeking: bool = false
var _was_finished: bool = false
## The seconds of the match that the last frame showed.
var _passed: float = 0.0
## Whom the camera has been put behind.
var _behind_id: int = 0


func _init() -> void:
	capture_mouse = false
	_players.free()
	_players = _ReplayPlayers.new(self, _link)
	_parts.free()
	_parts = _ReplayParts.new(self)
	connected_to_server.connect(_on_loaded)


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
		_tape = _link.get_replay_status()
		_seeking = true
		_match._clear()


## Follows the player after the present one, in the order of teams and names. -1 goes back.
func follow_next(step: int = 1) -> void:
	var players: Array[NetPlayer] = get_players()
	players.sort_custom(func(a: NetPlayer, b: NetPlayer) -> bool:
		return a.team < b.team if a.team != b.team else a.player_name.naturalnocasecmp_to(b.player_name) < 0)
	if not players.is_empty():
		followed_id = players[posmod(players.find(get_player(followed_id)) + step, players.size())].id


## Returns the time that is shown, in seconds since the match began.
func get_time() -> float:
	return _tape["time"]


## Returns the earliest time: 0, or when a live spectator came in.
func get_start_time() -> float:
	return _tape["start"]


## Returns the latest time. In a live match it grows by a few seconds at once.
func get_end_time() -> float:
	return _tape["end"]


## Returns whether [member source] is a server.
func is_live() -> bool:
	return _tape["live"]


## Returns the name of the match's mode.
func get_mode_name() -> String:
	return _tape["mode"]


## Returns the team that has won by the time shown, 0 after a draw, or -1 until the match is decided.
func get_winner() -> int:
	return _tape["winner"] if _tape["over"] else -1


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


func _join(_until: int) -> void:
	disconnect_from_server()
	_state = State.CONNECTING
	_seeking = false
	_was_finished = false
	followed_id = 0
	var place: String = source.strip_edges()
	if place.is_empty():
		_end("no file or address is given", false)
		return
	_link.open_replay(_locate(place), watch_password)
	_tape = _link.get_replay_status()
	_say("Waiting for the match…" if is_live() else "Loading the replay…")


static func _locate(place: String) -> String:
	if place.begins_with("http://") or place.begins_with("https://") or place.is_absolute_path():
		return ProjectSettings.globalize_path(place)
	if place.count(":") == 1 and place.get_slice(":", 1).is_valid_int():
		return "http://" + place
	# Godot has moved into the project's folder, so only the shell knows where the user was.
	return OS.get_environment("PWD").path_join(place)


func _end(reason: String, _silent: bool) -> void:
	var ending: Signal = server_disconnected if _state == State.CONNECTED else connection_failed
	disconnect_from_server()
	var visit: int = _visit
	_say("Cannot play: " + reason)
	if visit == _visit:
		ending.emit(reason)


func _match_time() -> float:
	return get_time()


func _send_choices() -> void:
	_link.follow_in_replay(followed_id if view == View.EYES else 0)
	var before: float = get_time()
	if not paused and not _seeking:
		_link.play_replay(get_process_delta_time() * speed)
	_tape = _link.get_replay_status()
	_passed = get_time() - before
	_seeking = false


func _read_match() -> void:
	var visit: int = _visit
	var was_seeking: bool = _seeking
	super()
	if visit != _visit or _state != State.CONNECTED:
		return
	_tape = _link.get_replay_status()
	_drop_lost_fixtures()
	if followed_id == 0:
		follow_next()
	if was_seeking:
		sought.emit()
	if visit == _visit and _was_finished != _tape["finished"]:
		_was_finished = not _was_finished
		if _was_finished:
			finished.emit()
	if visit == _visit and _was_finished and is_live() and auto_reconnect and not paused:
		open()


# A replay shows everything, so a destructible that it does not show is down.
func _drop_lost_fixtures() -> void:
	for index: int in _entities._fixtures._unseen.keys():
		_entities._fixtures._show_standing(index, false)


func _on_loaded() -> void:
	_tape = _link.get_replay_status()
	_behind_id = 0
	var corners: PackedVector3Array = _link.get_map_bounds()
	free_position = (corners[0] + corners[1]) / 2.0
	free_position.y = corners[1].y + 2.0
	look = Vector2(_BEHIND_PITCH, 0.0)


## Tells the camera's part where the eyes of no one are.
func _place_camera() -> void:
	if local_player.team != 0:
		free_position = local_player.eye_position
		_behind_id = 0
		return
	var player: NetPlayer = get_player(followed_id) if view == View.BEHIND else null
	if player == null or not player.in_view:
		_behind_id = 0
	else:
		if _behind_id != followed_id:
			_behind_id = followed_id
			look = Vector2(_BEHIND_PITCH, player.aim.y)
		var shoulders: Vector3 = player.position + Vector3.UP * _SHOULDER_HEIGHT
		var boom: Vector3 = Basis.from_euler(Vector3(look.x, look.y, 0.0)) * _BEHIND_OFFSET
		free_position = shoulders + boom.normalized() * maxf(_link.get_map_clearance(shoulders, boom) - _WALL_GAP, 0.0)
	_players.table.eye_position = free_position
