extends Node3D
## Draws the path of each of the local player's shots for a few seconds, with the hitboxes near it as the
## server rewinds them.

const Lines := preload("lines.gd")

const SECONDS: float = 4.0
const MAX_SHOTS: int = 5
const COLOR := Color(1.0, 0.9, 0.1)

var _client: NetClient


func _init(client: NetClient) -> void:
	_client = client
	client.shot_fired.connect(_on_shot_fired)


func _on_shot_fired(shooter_id: int, from: Vector3, to: Vector3) -> void:
	if shooter_id != _client.local_player.id:
		return
	if get_child_count() == MAX_SHOTS:
		get_child(0).free()
	var shot := Lines.new(COLOR)
	shot.show_lines(PackedVector3Array([from, to]) + _client._link.outline_rewound_hitboxes(from, to))
	add_child(shot)
	shot.create_tween().tween_callback(shot.queue_free).set_delay(SECONDS)
