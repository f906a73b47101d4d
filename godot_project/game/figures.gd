extends MultiMeshInstance3D
## Draws every other player in one call. figure.gdshader bends each to its aim and stride.

const BoxModel := preload("res://game/box_model.gd")
const Teams := preload("res://game/teams.gd")

## What moves together. The shader has the same numbers.
enum Part { TRUNK, LEFT_LEG, RIGHT_LEG, ARMS, HEAD }

# The shader gives the team's colour to whatever has no alpha.
const UNIFORM := Color(0.9, 0.9, 0.9, 0.0)
const DARK_UNIFORM := Color(0.55, 0.55, 0.55, 0.0)
const SKIN := Color(0.85, 0.66, 0.52)
const LEATHER := Color(0.2, 0.17, 0.14)
const STEEL := Color(0.13, 0.13, 0.15)
## Radians of the walking cycle in each second.
const STRIDE_RATE: float = 11.0

@export var client: NetClient

var _stride: float = 0.0


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = _build_figure()
	(material_override as ShaderMaterial).set_shader_parameter(&"team_colors", PackedColorArray(Teams.COLORS))


func _process(delta: float) -> void:
	var ids: PackedInt64Array = client.get_player_ids()
	var positions: PackedVector3Array = client.get_player_positions()
	var velocities: PackedVector3Array = client.get_player_velocities()
	var rotations: PackedVector3Array = client.get_player_rotations()
	var teams: PackedInt32Array = client.get_player_teams()
	var flags: PackedInt32Array = client.get_player_flags()
	_stride = fmod(_stride + STRIDE_RATE * delta, TAU)

	if multimesh.instance_count < ids.size():
		multimesh.instance_count = nearest_po2(ids.size())
	multimesh.visible_instance_count = ids.size()
	for i: int in ids.size():
		var pose := Transform3D(Basis(Vector3.UP, rotations[i].y), positions[i])
		var pitch: float = rotations[i].x
		var speed: float = Vector2(velocities[i].x, velocities[i].z).length()
		var swing: float = sin(_stride + ids[i]) * minf(speed * 0.13, 0.8)
		var alive: bool = flags[i] & NetClient.PLAYER_ALIVE
		if not alive:
			pose = pose.rotated_local(Vector3.RIGHT, PI / 2.0).translated(Vector3.UP * 0.15)
			pitch = -1.4
			swing = 0.0
		multimesh.set_instance_transform(i, pose)
		multimesh.set_instance_color(i, Color.WHITE if alive else Color.GRAY)
		multimesh.set_instance_custom_data(i, Color(pitch, swing, teams[i]))


func _build_figure() -> ArrayMesh:
	var model := BoxModel.new()
	for side: float in [-1.0, 1.0]:
		var leg: Part = Part.LEFT_LEG if side < 0.0 else Part.RIGHT_LEG
		model.add(Vector3(0.11 * side, 0.54, 0.0), Vector3(0.19, 0.72, 0.2), DARK_UNIFORM, leg)
		model.add(Vector3(0.11 * side, 0.09, -0.03), Vector3(0.18, 0.18, 0.28), LEATHER, leg)
	model.add(Vector3(0.0, 1.18, 0.0), Vector3(0.46, 0.6, 0.27), UNIFORM)
	model.add(Vector3(0.0, 1.22, 0.19), Vector3(0.32, 0.36, 0.14), LEATHER)
	model.add(Vector3(0.0, 1.59, 0.0), Vector3(0.2, 0.22, 0.21), SKIN, Part.HEAD)
	model.add(Vector3(0.0, 1.73, 0.0), Vector3(0.27, 0.13, 0.29), DARK_UNIFORM, Part.HEAD)
	model.add(Vector3(0.25, 1.35, -0.14), Vector3(0.12, 0.13, 0.42), UNIFORM, Part.ARMS)
	model.add(Vector3(-0.2, 1.35, -0.18), Vector3(0.12, 0.13, 0.48), UNIFORM, Part.ARMS)
	model.add(Vector3(0.0, 1.35, -0.42), Vector3(0.36, 0.1, 0.1), SKIN, Part.ARMS)
	model.add(Vector3(0.14, 1.43, -0.52), Vector3(0.05, 0.08, 0.85), STEEL, Part.ARMS)
	return model.commit()
