extends Node3D
## Draws all that is neither the map nor a player, in one call for each model.

const Batch := preload("res://game/batch.gd")
const EntityModels := preload("res://game/entity_models.gd")
const Teams := preload("res://game/teams.gd")

## Takes the green out of the paint, which leaves it charred.
const WRECK := Color(0.48, 0.34, 0.4)
const TYRE := Color(0.12, 0.12, 0.12)
## A wheel's radius, as a share of how far the vehicle's origin is above the ground.
const WHEEL_SHARE: float = 0.68

@export var client: NetClient
@export var material: Material

## By kind, name and team.
var _batches: Dictionary[Array, Batch] = {}
## By the vehicle's name.
var _wheel_points: Dictionary[String, PackedVector3Array] = {}
## How far each vehicle has rolled, by its id.
var _travelled: Dictionary[int, float] = {}

@onready var _wheels := Batch.new(EntityModels.wheel(), material)


func _ready() -> void:
	add_child(_wheels)
	client.connected_to_server.connect(_forget_models)


func _process(delta: float) -> void:
	var ids: PackedInt64Array = client.get_entity_ids()
	var kinds: PackedInt32Array = client.get_entity_kinds()
	var names: PackedStringArray = client.get_entity_names()
	var teams: PackedInt32Array = client.get_entity_teams()
	var positions: PackedVector3Array = client.get_entity_positions()
	var rotations: PackedVector3Array = client.get_entity_rotations()
	var velocities: PackedVector3Array = client.get_entity_velocities()
	var centers: PackedVector3Array = client.get_entity_box_centers()
	var sizes: PackedVector3Array = client.get_entity_box_sizes()
	var colors: PackedColorArray = client.get_entity_colors()
	var healths: PackedFloat32Array = client.get_entity_health_shares()

	_wheels.clear()
	for batch: Batch in _batches.values():
		batch.clear()
	var travelled: Dictionary[int, float] = {}
	for i: int in ids.size():
		var pose := Transform3D(Basis.from_euler(rotations[i]), positions[i])
		var key: Array = [kinds[i], names[i], teams[i]]
		match kinds[i]:
			NetClient.ENTITY_MOVER, NetClient.ENTITY_DESTRUCTIBLE:
				pose = pose.translated_local(centers[i]).scaled_local(sizes[i])
				key = [kinds[i]]
			NetClient.ENTITY_PROJECTILE:
				if not velocities[i].cross(Vector3.UP).is_zero_approx():
					pose.basis = Basis.looking_at(velocities[i])
			NetClient.ENTITY_VEHICLE:
				travelled[ids[i]] = _travelled.get(ids[i], 0.0) + velocities[i].dot(pose.basis.z) * delta
				_add_wheels(names[i], pose, travelled[ids[i]])
		if not _batches.has(key):
			var box := AABB(centers[i] - sizes[i] / 2.0, sizes[i])
			_batches[key] = Batch.new(_build(kinds[i], names[i], box, Teams.COLORS[teams[i]]), material)
			add_child(_batches[key])
		_batches[key].add(pose, colors[i].darkened(0.45 * (1.0 - healths[i])) if healths[i] > 0.0 else WRECK)
	_travelled = travelled


func _build(kind: int, title: String, box: AABB, team: Color) -> ArrayMesh:
	match kind:
		NetClient.ENTITY_PROJECTILE:
			return EntityModels.projectile(title, box.size)
		NetClient.ENTITY_VEHICLE:
			return EntityModels.vehicle(box, client.find_vehicle_seats(title), team)
		NetClient.ENTITY_BUILDABLE:
			return EntityModels.buildable(title, box.size, team)
		NetClient.ENTITY_DESTRUCTIBLE:
			return EntityModels.destructible()
	return EntityModels.mover()


func _add_wheels(vehicle: String, pose: Transform3D, distance: float) -> void:
	if not _wheel_points.has(vehicle):
		_wheel_points[vehicle] = client.find_vehicle_wheels(vehicle)
	for ground: Vector3 in _wheel_points[vehicle]:
		var radius: float = maxf(-ground.y * WHEEL_SHARE, 0.2)
		var axle: Basis = Basis(Vector3.RIGHT, distance / radius) * Basis(Vector3.BACK, PI / 2.0)
		_wheels.add(pose * Transform3D(axle * radius, ground + Vector3.UP * radius), TYRE)


# Another server's rules may give the same names other shapes.
func _forget_models() -> void:
	for batch: Batch in _batches.values():
		batch.queue_free()
	_batches.clear()
	_wheel_points.clear()
