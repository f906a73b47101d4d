class_name NetKillCam
extends RefCounted
## The seconds before the local player's death, through their killer's eyes: [member NetClient.kill_cam].
##
## It plays by itself, with a camera of its own. Meanwhile the remote players, the entities and their effects are those
## of the past, and [member NetClient.local_player] is still dead. [member NetClient.show_kill_cam] turns it off.

## It has begun to play. Hide what would cover it, such as a menu for respawning.
signal started
## It has played out, or was skipped or cut short. One follows each [signal started].
signal ended

## Whether it plays now.
var playing: bool = false
## Whose view it shows, or last showed.
var killer_id: int = 0
## How much of it has played, from 0 to 1.
var progress: float = 0.0
## The local player as they were, with the scene of a remote player. It is null unless it plays.
var victim: NetPlayer:
	get:
		return _client._players.double

var _client: NetClient
## What the last signal said of playing.
var _announced: bool = false
var _view := Transform3D.IDENTITY
var _zoom: float = 1.0


func _init(client: NetClient = null) -> void:
	_client = client


## Ends it in the next frame. With the default controls, [code]salient_jump[/code] does that.
func skip() -> void:
	_client._link.skip_kill_cam()


# Takes the values of killCam in gdext/kill_cam.go, and appends a signal that is due to events.
func _read(values: Array, events: Array) -> void:
	if not events.is_empty() and events[-1][0] == "ended":
		return
	# It starts after the kill's own signals, and ends before those of a new life.
	if playing and values.is_empty():
		events.push_front(["kill_cam"])
	elif not playing and not values.is_empty():
		events.append(["kill_cam"])
	playing = not values.is_empty()
	if playing:
		var eye: Vector3 = values[2]
		var angles: Vector3 = values[3]
		killer_id = values[0]
		progress = values[1]
		_view = Transform3D(Basis.from_euler(angles), eye)
		_zoom = values[4]


func _stop() -> void:
	playing = false
	if _announced:
		_announce.call_deferred()


# Emits the signal that is due, if any.
func _announce() -> void:
	if _announced != playing:
		_announced = playing
		(started if playing else ended).emit()
