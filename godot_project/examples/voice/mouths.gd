extends Node3D
## Floats a ball over each player who speaks. It swells with their voice.

const QUIET_DB: float = -50.0
const LOUD_DB: float = -15.0

@export var client: NetClient
@export var voice: NetVoice

var _balls: Dictionary[int, CSGSphere3D] = {}


func _process(_delta: float) -> void:
	for id: int in _balls:
		var player: NetPlayer = client.get_player(id)
		var ball: CSGSphere3D = _balls[id]
		ball.visible = player != null and player != client.local_player and player.in_view
		if ball.visible:
			var loudness: float = inverse_lerp(QUIET_DB, LOUD_DB, voice.get_speaker_level_db(id))
			ball.global_position = player.eye_position + 0.6 * Vector3.UP
			ball.scale = Vector3.ONE * lerpf(0.2, 0.5, clampf(loudness, 0.0, 1.0))


func _on_speaking_started(player_id: int, _channel: StringName) -> void:
	_balls[player_id] = CSGSphere3D.new()
	add_child(_balls[player_id])


func _on_speaking_stopped(player_id: int, _channel: StringName) -> void:
	_balls[player_id].queue_free()
	_balls.erase(player_id)
