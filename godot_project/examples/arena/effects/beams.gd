extends Node3D
## Leaves a beam in the air for each shot of the railgun.

const FADE_S: float = 0.7

@export var client: NetClient
## A beam that is 1 m long, along Z.
@export var beam_mesh: Mesh


func _ready() -> void:
	client.cues.round_fired.connect(_on_round_fired)


func _on_round_fired(shot: NetShot) -> void:
	var shooter: NetPlayer = client.get_player(shot.shooter_id)
	if shot.weapon != "railgun" or shooter == null:
		return
	# The shot itself starts at the eye.
	var is_own: bool = shooter == client.local_player
	var from: Vector3 = shooter.muzzle_position if shooter.in_view and not is_own else shot.from + Vector3.DOWN * 0.2
	if is_own and client.muzzle != null:
		from = client.camera.global_position.direction_to(client.muzzle.global_position) + client.camera.global_position
	var beam := MeshInstance3D.new()
	beam.mesh = beam_mesh
	beam.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	beam.transform = Transform3D(Basis(Quaternion(Vector3.FORWARD, from.direction_to(shot.to))), (from + shot.to) / 2.0)
	beam.scale.z = from.distance_to(shot.to)
	add_child(beam)
	var tween: Tween = beam.create_tween()
	tween.tween_property(beam, "scale", Vector3(0.05, 0.05, beam.scale.z), FADE_S)
	tween.tween_callback(beam.queue_free)
