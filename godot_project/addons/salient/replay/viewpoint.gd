## Positions a NetReplay's camera when it is not in a first-person view.

const Eyes := preload("../client/eyes.gd")

const BEHIND_OFFSET := Vector3(0.0, 0.5, 3.5)
const BEHIND_PITCH: float = -0.2
const SHOULDER_HEIGHT_M: float = 1.5

var _replay: NetReplay
## The id of the player whom the camera was last placed behind.
var _behind_id: int = 0


func _init(replay: NetReplay) -> void:
	_replay = replay


## Starts over the middle of the map.
func reset() -> void:
	var corners: PackedVector3Array = _replay._link.get_map_bounds()
	_behind_id = 0
	_replay.free_position = (corners[0] + corners[1]) / 2.0
	_replay.free_position.y = corners[1].y + 2.0
	_replay.look = Vector2(BEHIND_PITCH, 0.0)


## While no one is followed, moves the eye of the stand-in local player, where client/eyes.gd puts the camera.
func place() -> void:
	if _replay.local_player.team != 0:
		_replay.free_position = _replay.local_player.eye_position
		_behind_id = 0
		return
	var player: NetPlayer = _replay.get_player(_replay.followed_id) if _replay.view == NetReplay.View.BEHIND else null
	if player == null or not player.in_view:
		_behind_id = 0
	else:
		_stand_behind(player)
	_replay._players.table.eyes[0] = _replay.free_position


func _stand_behind(player: NetPlayer) -> void:
	if _behind_id != player.id:
		_behind_id = player.id
		_replay.look = Vector2(BEHIND_PITCH, player.aim.y)
	var shoulders: Vector3 = player.position + Vector3.UP * SHOULDER_HEIGHT_M
	var boom: Vector3 = Basis.from_euler(Vector3(_replay.look.x, _replay.look.y, 0.0)) * BEHIND_OFFSET
	_replay.free_position = Eyes.keep_clear(_replay, shoulders, shoulders + boom)
