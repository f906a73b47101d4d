extends MeshInstance3D
## The placeholder for an entity that has no scene.

const Models := preload("entity_models.gd")

## A tint that makes the green paint look charred.
const WRECK := Color(0.48, 0.34, 0.4)
const TYRE := Color(0.12, 0.12, 0.12)
## A wheel's radius, as a share of how far the vehicle's origin is above the ground.
const WHEEL_SHARE: float = 0.68
## Damage darkens the paint in this many steps, so that entities can share materials.
const DAMAGE_STEPS: float = 8.0


## The meshes and materials that the placeholders of one match share.
class _SharedResources:
	var wheel: Mesh
	## Keyed by kind, variant and team.
	var meshes: Dictionary[Array, Mesh] = {}

	var _materials: Dictionary[Color, Material] = {}

	func material(tint: Color) -> Material:
		if not _materials.has(tint):
			var made := StandardMaterial3D.new()
			made.albedo_color = tint
			made.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
			made.vertex_color_use_as_albedo = true
			made.vertex_color_is_srgb = true
			_materials[tint] = made
		return _materials[tint]


var _entity: NetEntity
var _client: NetClient
var _shared: _SharedResources
var _wheels: Array[MeshInstance3D] = []
## A vehicle's table of the rules.
var _rules: Dictionary = {}
## The body and the guns of each turret.
var _turrets: Array[MeshInstance3D] = []
var _guns: Array[MeshInstance3D] = []


func _init(entity: NetEntity, client: NetClient, shared: _SharedResources) -> void:
	_entity = entity
	_client = client
	_shared = shared
	if _is_fixture():
		position = entity.bounds.get_center()
		scale = entity.bounds.size
	if entity.kind == NetEntity.Kind.VEHICLE:
		_rules = client._net_game.read_vehicle(entity.variant)
	for ground: Vector3 in entity.wheels:
		_add_wheel(ground)
	for turret: NetTurret in entity.turrets:
		_turrets.append(_add_turret_part(turret, false))
		_guns.append(_add_turret_part(turret, true))
	paint()


func _ready() -> void:
	set_process(not _wheels.is_empty() or not _guns.is_empty())


func _process(delta: float) -> void:
	for i: int in _guns.size():
		_guns[i].visible = not _is_sighted_along(_entity.turrets[i])
	var distance: float = _entity.velocity.dot(_entity.basis.z) * delta
	if distance != 0.0:
		for wheel: MeshInstance3D in _wheels:
			wheel.rotate_x(distance / wheel.scale.x)


## Shows the entity's team and health.
func paint() -> void:
	var key: Array = [_entity.kind] if _is_fixture() else [_entity.kind_name, _entity.variant, _entity.team]
	if not _shared.meshes.has(key):
		_shared.meshes[key] = _build(_client.get_team_color(_entity.team))
	mesh = _shared.meshes[key]
	var damage: float = snappedf(1.0 - _entity.health_share, 1.0 / DAMAGE_STEPS)
	material_override = _shared.material(_entity.color.darkened(0.45 * damage) if _entity.health_share > 0.0 else WRECK)
	for i: int in _turrets.size():
		var turret: Dictionary = _rules["turrets"][i]
		if not _shared.meshes.has(key + [i]):
			_shared.meshes[key + [i]] = Models.turret(turret, _client.get_team_color(_entity.team))
			_shared.meshes[key + [i, "guns"]] = Models.guns(turret)
		_turrets[i].mesh = _shared.meshes[key + [i]]
		_guns[i].mesh = _shared.meshes[key + [i, "guns"]]
		_turrets[i].material_override = material_override
		_guns[i].material_override = material_override


# An enclosed gunner's eye is just over the barrels, which would cover half of the view.
func _is_sighted_along(turret: NetTurret) -> bool:
	var player: NetLocalPlayer = _client.local_player
	return player.enclosed and player.vehicle_id == _entity.id and player.seat == turret.seat and _client.camera_offset == Vector3.ZERO


func _is_fixture() -> bool:
	return _entity.kind == NetEntity.Kind.MOVER or _entity.kind == NetEntity.Kind.DESTRUCTIBLE


func _build(team: Color) -> Mesh:
	match _entity.kind:
		NetEntity.Kind.PROJECTILE:
			return Models.projectile(_entity.variant, _entity.bounds.size)
		NetEntity.Kind.VEHICLE:
			return _build_vehicle(team)
		NetEntity.Kind.BUILDABLE:
			return Models.buildable(_entity.variant, _entity.bounds.size, team)
		NetEntity.Kind.DESTRUCTIBLE:
			return Models.destructible()
		NetEntity.Kind.DECLARED:
			return Models.declared(_entity.bounds, team)
	return Models.mover()


func _build_vehicle(team: Color) -> Mesh:
	var enclosed_seats: Array = _rules["enclosed_seats"]
	if _entity.is_fixed and enclosed_seats.is_empty():
		return Models.nest(_entity.bounds, team)
	if _rules["tracked"] or not enclosed_seats.is_empty():
		return Models.armoured(_rules, _entity.bounds, _entity.wheels, team)
	return Models.vehicle(_entity.bounds, _entity.seats, team)


func _add_turret_part(turret: NetTurret, is_guns: bool) -> MeshInstance3D:
	var part := NetTurretPart.new()
	part.seat = turret.seat
	part.follow_pitch = is_guns
	part.position = turret.pivot
	var model := MeshInstance3D.new()
	part.add_child(model)
	add_child(part)
	return model


func _add_wheel(ground: Vector3) -> void:
	if _shared.wheel == null:
		_shared.wheel = Models.wheel()
	var radius: float = maxf(-ground.y * WHEEL_SHARE, 0.2)
	if _rules["tracked"]:
		radius *= 0.42
		ground += Vector3(signf(ground.x) * 0.2, 0.05, 0.0)
	var wheel := MeshInstance3D.new()
	wheel.mesh = _shared.wheel
	wheel.material_override = _shared.material(Models.PAINT.darkened(0.3) if _rules["tracked"] else TYRE)
	wheel.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0) * radius, ground + Vector3.UP * radius)
	_wheels.append(wheel)
	add_child(wheel)
