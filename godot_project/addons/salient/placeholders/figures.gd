extends MultiMeshInstance3D
## Draws every other player who has no scene in one call. figure.gdshader bends each to its aim, stride and posture.

const BoxModel := preload("box_model.gd")
const Table := preload("../client/player_table.gd")
const SHADER := preload("figure.gdshader")

## The body parts that move as one. The shader has the same numbers.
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
## Divides the distance to a wall so that it can be packed as a fraction with the team's number. The shader
## has the same value.
const WALL_SCALE: float = 4.0
## A weapon is one box, of the size and colour at its index here. Any other looks like the first.
const WEAPONS: Array[String] = ["rifle", "submachine_gun", "machine_gun", "sniper_rifle", "grenade", "rocket_launcher", "sandbags", "spawn_point"]
const WEAPON_SIZES: PackedVector3Array = [
	Vector3(0.05, 0.08, 0.85), Vector3(0.05, 0.12, 0.45), Vector3(0.1, 0.15, 1.0), Vector3(0.04, 0.07, 1.3),
	Vector3(0.09, 0.12, 0.09), Vector3(0.15, 0.15, 1.3), Vector3(0.45, 0.16, 0.28), Vector3(0.2, 0.26, 0.14),
]
const WEAPON_COLORS: PackedColorArray = [
	Color(0.15, 0.15, 0.16), Color(0.15, 0.15, 0.16), Color(0.15, 0.15, 0.16), Color(0.42, 0.26, 0.14),
	Color(0.3, 0.38, 0.2), Color(0.3, 0.38, 0.2), Color(0.72, 0.64, 0.45), Color(0.3, 0.3, 0.31),
]

var _client: NetClient
## What the shader takes for each weapon of the rules.
var _weapon_codes := PackedInt32Array()
var _stride: float = 0.0
## By instance: 1 if it is tinted as dead, 0 if as alive, and -1 if not yet.
var _dead := PackedInt32Array()


func _init(client: NetClient) -> void:
	_client = client
	extra_cull_margin = 1.0
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = _build_figure()
	multimesh.instance_count = SalientLink.MAX_PLAYERS
	_dead.resize(SalientLink.MAX_PLAYERS)
	_dead.fill(-1)
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"team_colors", PackedColorArray(range(NetPlayer.SOLO + 1).map(client.get_team_color)))
	material.set_shader_parameter(&"weapon_sizes", WEAPON_SIZES)
	material.set_shader_parameter(&"weapon_colors", WEAPON_COLORS)
	material_override = material
	for weapon: String in client._link.get_weapon_names():
		_weapon_codes.append(maxi(WEAPONS.find(weapon), 0) * Legs.size())


func update(delta: float) -> void:
	var rows: PackedInt32Array = _client._players.placeholder_rows
	var table: Table = _client._players.table
	var positions: PackedVector3Array = table.positions
	var velocities: PackedVector3Array = table.velocities
	var aims: PackedVector3Array = table.aims
	var clearances: PackedVector3Array = table.clearances
	var flags: PackedInt32Array = table.flags
	var stances: PackedInt32Array = table.stances
	var ids: PackedInt64Array = table.ids
	var teams: PackedInt32Array = table.teams
	var weapons: PackedInt32Array = table.weapons
	var batch: MultiMesh = multimesh
	_stride = fmod(_stride + STRIDE_RATE * delta, TAU)

	batch.visible_instance_count = rows.size()
	for i: int in rows.size():
		var row: int = rows[i]
		var pose := Transform3D(Basis(Vector3.UP, aims[row].y), positions[row])
		var pitch: float = aims[row].x
		var swing: float = sin(_stride + ids[row]) * minf(velocities[row].length() * 0.13, 0.8)
		var dead: int = 0
		var legs: Legs = Legs.STRAIGHT
		if not flags[row] & SalientLink.PLAYER_ALIVE:
			pose = pose.rotated_local(Vector3.RIGHT, PI / 2.0).translated(Vector3.UP * 0.15)
			pitch = -1.4
			swing = 0.0
			dead = 1
		elif flags[row] & SalientLink.PLAYER_ON_LADDER:
			pitch = 1.1
		elif stances[row] == SalientLink.STANCE_PRONE:
			pose *= PRONE
			pitch += PI / 2.0
		elif stances[row] == SalientLink.STANCE_CROUCHING:
			legs = Legs.CROUCHED if table.vehicle_ids[row] == 0 else Legs.SEATED
			swing = swing if legs == Legs.CROUCHED else 0.0
		batch.set_instance_transform(i, pose)
		if _dead[i] != dead:
			_dead[i] = dead
			batch.set_instance_color(i, Color.GRAY if dead else Color.WHITE)
		batch.set_instance_custom_data(i, Color(pitch, swing, teams[row] + clearances[row].y / WALL_SCALE, _weapon_codes[weapons[row]] + legs))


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
