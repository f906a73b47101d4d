extends MultiMeshInstance3D
## Draws every other player in one call. figure.gdshader bends each to its aim, stride and posture.

const BoxModel := preload("res://game/box_model.gd")
const Teams := preload("res://game/teams.gd")
const WeaponModels := preload("res://game/weapon_models.gd")

## What moves together. The shader has the same numbers.
enum Part { TRUNK, LEFT_THIGH, RIGHT_THIGH, LEFT_SHIN, RIGHT_SHIN, ARMS, WEAPON, HEAD }
enum Legs { STRAIGHT, CROUCHED, SEATED }

# The shader gives the team's colour to whatever has no alpha.
const UNIFORM := Color(0.9, 0.9, 0.9, 0.0)
const DARK_UNIFORM := Color(0.55, 0.55, 0.55, 0.0)
const SKIN := Color(0.85, 0.66, 0.52)
const LEATHER := Color(0.2, 0.17, 0.14)
## Lays a figure on its front, along the hitboxes of a prone player.
const PRONE := Transform3D(Vector3.RIGHT, Vector3.FORWARD, Vector3.UP, Vector3(0.0, 0.18, 1.42))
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
	var shader := material_override as ShaderMaterial
	shader.set_shader_parameter(&"team_colors", PackedColorArray(Teams.COLORS))
	shader.set_shader_parameter(&"weapon_sizes", PackedVector3Array(WeaponModels.SIZES))
	shader.set_shader_parameter(&"weapon_colors", PackedColorArray(WeaponModels.COLORS))


func _process(delta: float) -> void:
	var ids: PackedInt64Array = client.get_player_ids()
	var positions: PackedVector3Array = client.get_player_positions()
	var velocities: PackedVector3Array = client.get_player_velocities()
	var rotations: PackedVector3Array = client.get_player_rotations()
	var teams: PackedInt32Array = client.get_player_teams()
	var flags: PackedInt32Array = client.get_player_flags()
	var stances: PackedInt32Array = client.get_player_stances()
	var weapons: PackedStringArray = client.get_player_weapons()
	var vehicle_ids: PackedInt64Array = client.get_player_vehicle_ids()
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
		var legs: Legs = Legs.STRAIGHT
		if not alive:
			pose = pose.rotated_local(Vector3.RIGHT, PI / 2.0).translated(Vector3.UP * 0.15)
			pitch = -1.4
			swing = 0.0
		elif vehicle_ids[i] != 0:
			legs = Legs.SEATED
			swing = 0.0
		elif flags[i] & NetClient.PLAYER_ON_LADDER:
			pitch = 1.1
			swing = sin(_stride) * minf(absf(velocities[i].y) * 0.2, 0.5)
		elif stances[i] == NetClient.STANCE_CROUCHING:
			legs = Legs.CROUCHED
		elif stances[i] == NetClient.STANCE_PRONE:
			pose *= PRONE
			pitch += PI / 2.0
		var weapon: int = maxi(WeaponModels.NAMES.find(weapons[i]), 0)
		multimesh.set_instance_transform(i, pose)
		multimesh.set_instance_color(i, Color.WHITE if alive else Color.GRAY)
		multimesh.set_instance_custom_data(i, Color(pitch, swing, teams[i], weapon * Legs.size() + legs))


func _build_figure() -> ArrayMesh:
	var model := BoxModel.new()
	for side: float in [-1.0, 1.0]:
		var thigh: Part = Part.LEFT_THIGH if side < 0.0 else Part.RIGHT_THIGH
		var shin: Part = Part.LEFT_SHIN if side < 0.0 else Part.RIGHT_SHIN
		model.add(Vector3(0.11 * side, 0.67, 0.0), Vector3(0.19, 0.46, 0.2), DARK_UNIFORM, thigh)
		model.add(Vector3(0.11 * side, 0.34, 0.0), Vector3(0.17, 0.34, 0.18), DARK_UNIFORM, shin)
		model.add(Vector3(0.11 * side, 0.09, -0.03), Vector3(0.18, 0.18, 0.28), LEATHER, shin)
	model.add(Vector3(0.0, 1.18, 0.0), Vector3(0.46, 0.6, 0.27), UNIFORM)
	model.add(Vector3(0.0, 1.22, 0.19), Vector3(0.32, 0.36, 0.14), LEATHER)
	model.add(Vector3(0.0, 1.59, 0.0), Vector3(0.2, 0.22, 0.21), SKIN, Part.HEAD)
	model.add(Vector3(0.0, 1.73, 0.0), Vector3(0.27, 0.13, 0.29), DARK_UNIFORM, Part.HEAD)
	model.add(Vector3(0.25, 1.35, -0.14), Vector3(0.12, 0.13, 0.42), UNIFORM, Part.ARMS)
	model.add(Vector3(-0.2, 1.35, -0.18), Vector3(0.12, 0.13, 0.48), UNIFORM, Part.ARMS)
	model.add(Vector3(0.0, 1.35, -0.42), Vector3(0.36, 0.1, 0.1), SKIN, Part.ARMS)
	# The shader sizes this cube and puts it in the hands.
	model.add(Vector3.ZERO, Vector3.ONE, Color.WHITE, Part.WEAPON)
	return model.commit()
