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
class SharedResources:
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
var _shared: SharedResources
var _wheels: Array[MeshInstance3D] = []


func _init(entity: NetEntity, client: NetClient, shared: SharedResources) -> void:
	_entity = entity
	_client = client
	_shared = shared
	if _is_fixture():
		position = entity.bounds.get_center()
		scale = entity.bounds.size
	for ground: Vector3 in entity.wheels:
		_add_wheel(ground)
	paint()


func _ready() -> void:
	set_process(not _wheels.is_empty())


func _process(delta: float) -> void:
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


func _is_fixture() -> bool:
	return _entity.kind == NetEntity.Kind.MOVER or _entity.kind == NetEntity.Kind.DESTRUCTIBLE


func _build(team: Color) -> Mesh:
	match _entity.kind:
		NetEntity.Kind.PROJECTILE:
			return Models.projectile(_entity.variant, _entity.bounds.size)
		NetEntity.Kind.VEHICLE:
			return Models.vehicle(_entity.bounds, _entity.seats, team)
		NetEntity.Kind.BUILDABLE:
			return Models.buildable(_entity.variant, _entity.bounds.size, team)
		NetEntity.Kind.DESTRUCTIBLE:
			return Models.destructible()
		NetEntity.Kind.DECLARED:
			return Models.declared(_entity.bounds, team)
	return Models.mover()


func _add_wheel(ground: Vector3) -> void:
	if _shared.wheel == null:
		_shared.wheel = Models.wheel()
	var radius: float = maxf(-ground.y * WHEEL_SHARE, 0.2)
	var wheel := MeshInstance3D.new()
	wheel.mesh = _shared.wheel
	wheel.material_override = _shared.material(TYRE)
	wheel.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0) * radius, ground + Vector3.UP * radius)
	_wheels.append(wheel)
	add_child(wheel)
