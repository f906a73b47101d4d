extends Node3D
## Draws muzzle flashes, and the dust, sparks and marks of impacts.

const _Armoury := preload("armoury.gd")
const Marks := preload("marks.gd")
const Particles := preload("particles.gd")
const Surfaces := preload("surfaces.gd")

const FLASH_S: float = 0.045
const FLASH_COLOR := Color(1.0, 0.62, 0.18)
const SPARK_COLOR := Color(1.0, 0.85, 0.45)
const SMOKE_COLOR := Color(0.75, 0.74, 0.72, 0.55)
const SCORCH_COLOR := Color(0.06, 0.05, 0.04, 0.75)
## The width of a flash in metres, by the weapon's variety. Any other has none.
const FLASH_M: Dictionary[String, float] = {
	"light": 0.4, "rifle": 0.55, "heavy": 0.7, "sniper": 0.7, "shotgun": 0.8, "rocket": 1.1, "cannon": 3.0,
}
## A flash that is nearer to the camera than this looks no larger, as on a weapon in view or in a kill cam.
const HELD_M: float = 2.2
## Impacts beyond these distances from the camera have no chips, and nothing at all.
const DETAIL_M: float = 40.0
const FAR_M: float = 200.0
const HOLE_M: float = 0.11
## A scorch is as wide as this share of its blast's radius, and needs ground within that width below the blast.
const SCORCH_SHARE: float = 0.35
const FLAT_M: float = 0.06

var _effects: NetEffects
var _client: NetClient
var _particles := Particles.new()
## These move with the local player's muzzle.
var _own_flashes := Particles.new()
var _marks := Marks.new()
var _eye := Vector3.ZERO


func _init(effects: NetEffects) -> void:
	_effects = effects
	_client = effects.client
	add_child(_marks)
	add_child(_particles)
	add_child(_own_flashes)
	_client.cues.impact.connect(_on_impact)
	_client.cues.landed.connect(_on_landed)
	_client.exploded.connect(_on_exploded)


func reset() -> void:
	_particles.clear()
	_own_flashes.clear()
	_marks.reset(_effects.max_marks)


func update(delta: float, eye: Vector3) -> void:
	_eye = eye
	_own_flashes.position = _own_muzzle()
	_own_flashes.update(delta)
	_particles.update(delta)


## Shows a player's weapon firing.
func fire(player: NetPlayer, weapon: _Armoury._Weapon, muzzle: Vector3) -> void:
	if not _effects.show_flashes or weapon.kind not in ["shot", "launch"] or not FLASH_M.has(weapon.variety):
		return
	var size: float = FLASH_M[weapon.variety] * randf_range(0.8, 1.15)
	if player is not NetLocalPlayer:
		_particles.add(Particles._Shape.FLASH, muzzle, Vector3.ZERO, size * _share_at(muzzle), FLASH_S, FLASH_COLOR)
	else:
		# A full flash would hide the target in the sights.
		var share: float = _share_at(_own_muzzle()) / _client.local_player.zoom
		_own_flashes.add(Particles._Shape.FLASH, Vector3.ZERO, Vector3.ZERO, size * share, FLASH_S, FLASH_COLOR)
	if weapon.variety == "cannon":
		for i: int in 6:
			_particles.add(Particles._Shape.PUFF, muzzle, _scatter(Vector3.UP * 0.3, 9.0), 2.2, 1.1, SMOKE_COLOR)


func _share_at(muzzle: Vector3) -> float:
	return minf(muzzle.distance_to(_eye) / HELD_M, 1.0)


func _own_muzzle() -> Vector3:
	var is_held: bool = is_instance_valid(_client.muzzle) and _client.muzzle.is_visible_in_tree()
	return _client.muzzle.global_position if is_held else _client.local_player.muzzle_position


func _on_impact(hit: NetHit) -> void:
	var distance: float = hit.position.distance_to(_eye)
	if not _effects.show_impacts or distance > FAR_M or hit.player is NetLocalPlayer:
		return
	var family: String = Surfaces.family_of(hit.surface)
	var color: Color = Surfaces.DUST[family]
	var at: Vector3 = hit.position + hit.normal * 0.05
	if family == "water":
		_splash(hit.position, 0.5)
		return
	# Dust grows with distance, so that a shooter can see where a miss lands.
	var size: float = (0.3 if family == "flesh" or family == "metal" else 0.55) * (1.0 + distance / 70.0)
	for speed: float in [0.6, 2.2]:
		_particles.add(Particles._Shape.PUFF, at, _scatter(hit.normal * 2.0, speed), size, randf_range(0.4, 0.7), Color(color, 0.75))
	for i: int in 5 if distance < DETAIL_M else 0:
		if family == "metal":
			_particles.add(Particles._Shape.SPARK, at, _scatter(hit.normal, 5.0), 0.04, 0.3, SPARK_COLOR)
		else:
			_particles.add(Particles._Shape.CHIP, at, _scatter(hit.normal * 1.5, 3.0), 0.04, 0.5, color.darkened(0.35))
	# A mark would be left in the air by anything that moves.
	if hit.player == null and hit.entity == null:
		_marks.add(hit.position, hit.normal, HOLE_M * randf_range(0.8, 1.2), color.darkened(0.25))


func _on_landed(player: NetPlayer, _speed: float) -> void:
	if _effects.show_impacts and Surfaces.family_of(player.surface) == "water":
		_splash(player.position + Vector3.UP * _client.space.get_water_depth(player.position), 1.0)


func _splash(at: Vector3, size: float) -> void:
	var color: Color = Surfaces.DUST["water"]
	for i: int in 3:
		_particles.add(Particles._Shape.PUFF, at, Vector3.UP * (1.0 + 1.8 * i), size, 0.5, Color(color, 0.7))
	for i: int in 8:
		_particles.add(Particles._Shape.SPARK, at, _scatter(Vector3.UP * 2.5, 3.5), 0.1 * size, 0.65, color)


func _on_exploded(_attacker_id: int, at: Vector3, radius: float) -> void:
	var width: float = radius * SCORCH_SHARE
	if not _effects.show_impacts or width < HOLE_M:
		return
	var ground: NetHit = _client.space.cast_ray(at + Vector3.UP * 0.1, at + Vector3.DOWN * width, NetSpace.Mask.MAP)
	if ground == null:
		return
	var color: Color = Surfaces.DUST[Surfaces.family_of(ground.surface)]
	for i: int in 24:
		_particles.add(Particles._Shape.CHIP, ground.position, _scatter(ground.normal * 1.2, randf_range(5.0, 11.0)), 0.16, 1.4, color.darkened(0.5))
	if _is_flat(ground, 0.4 * width):
		_marks.add(ground.position, ground.normal, width, SCORCH_COLOR)


# A wide mark would hang over the edge of a step or a roof.
func _is_flat(ground: NetHit, radius: float) -> bool:
	for quarter: int in 4:
		var rim: Vector3 = ground.position + Vector3.RIGHT.rotated(Vector3.UP, quarter * PI / 2.0).slide(ground.normal) * radius
		if _client.space.cast_ray(rim + ground.normal * FLAT_M, rim - ground.normal * FLAT_M, NetSpace.Mask.MAP) == null:
			return false
	return true


# Returns a velocity in a random direction. The longer bias is, the closer it keeps to that.
static func _scatter(bias: Vector3, speed: float) -> Vector3:
	return (bias + Vector3(randf_range(-1.0, 1.0), randf_range(-1.0, 1.0), randf_range(-1.0, 1.0))).normalized() * speed
