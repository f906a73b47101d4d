extends Node3D
## Draws a fireball that turns to smoke for each explosion, and dust where something is destroyed.

const _Batch := preload("batch.gd")
const SHADER := preload("puff.gdshader")

const SECONDS: float = 1.1
const PUFFS: int = 6
## When this many are burning, a new one replaces the oldest.
const CAPACITY: int = 24
const FIRE := Color(1.0, 0.72, 0.2)
const DUST := Color(0.7, 0.65, 0.55)
const SMOKE := Color(0.25, 0.24, 0.23)
const DUST_RADIUS: float = 4.0


class _Cloud:
	var centre: Vector3
	var radius: float
	var color: Color
	## From 0 to 1.
	var age: float = 0.0


var _clouds: Array[_Cloud] = []
var _puffs: _Batch


func _init(client: NetClient) -> void:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	var ball := SphereMesh.new()
	ball.radial_segments = 10
	ball.rings = 5
	_puffs = _Batch.new(ball, material)
	_puffs.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(_puffs)
	client.exploded.connect(func(_attacker_id: int, at: Vector3, radius: float) -> void: _add(at, radius, FIRE))
	client.entity_destroyed.connect(func(_attacker_id: int, _entity_id: int, at: Vector3) -> void: _add(at, DUST_RADIUS, DUST))


func update(delta: float) -> void:
	_puffs.visible = not _clouds.is_empty()
	if _clouds.is_empty():
		return
	_puffs.clear()
	for cloud: _Cloud in _clouds:
		var reach: float = cloud.radius * (0.15 + 0.35 * ease(cloud.age, 0.2))
		for i: int in PUFFS:
			var outward: Vector3 = Vector3(0.45, 0.15 * (i % 3) + cloud.age * 0.4, 0.0).rotated(Vector3.UP, TAU * i / PUFFS + cloud.centre.x)
			var color: Color = cloud.color.lerp(SMOKE, minf(cloud.age * (1.4 + 0.5 * (i % 3)), 1.0))
			_puffs.add(Transform3D(Basis.IDENTITY * reach, cloud.centre + outward * reach), Color(color, 0.9 * (1.0 - cloud.age * cloud.age)))
		cloud.age += delta / SECONDS
	_clouds = _clouds.filter(func(cloud: _Cloud) -> bool: return cloud.age < 1.0)


func _add(at: Vector3, radius: float, color: Color) -> void:
	var cloud := _Cloud.new()
	cloud.centre = at
	cloud.radius = radius
	cloud.color = color
	if _clouds.size() == CAPACITY:
		_clouds.remove_at(0)
	_clouds.append(cloud)
