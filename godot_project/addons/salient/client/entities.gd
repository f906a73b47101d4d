extends Node
## Keeps a NetEntity for each entity that the server sends. A frame spends time only on those that changed.

const _Fixtures := preload("fixtures.gd")
const Level := preload("level.gd")
const _Placeholder := preload("../placeholders/entity.gd")

var by_id: Dictionary[int, NetEntity] = {}

var _client: NetClient
var _link: SalientLink
var _fixtures: _Fixtures
## The entities that have gone in this frame, which may have emitted an event as they went.
var _departed: Dictionary[int, NetEntity] = {}
var _placeholders: Dictionary[NetEntity, _Placeholder] = {}
var _showing_placeholders: bool = true
var _shared := _Placeholder._SharedResources.new()


func _init(client: NetClient, link: SalientLink) -> void:
	name = "Entities"
	_client = client
	_link = link


## Appends the signals of entities that appear or disappear to events.
func update(events: Array, changed: bool) -> void:
	if _fixtures == null:
		_fixtures = _Fixtures.new(Level.holding_map(_client), _link)
	if _showing_placeholders != _client.show_placeholders:
		_switch_placeholders()
	var arrivals: Array[NetEntity] = []
	_departed.clear()
	if changed:
		for id: int in _link.get_gone_entity_ids():
			_departed[id] = by_id[id]
			_remove(id)
		_move(_link.get_changed_entity_ids(), arrivals)
	_fixtures.update(events, _client.local_player)

	# A scene's own code runs from here on, and may disconnect.
	var appeared: Array = []
	for entity: NetEntity in arrivals:
		if not entity.is_queued_for_deletion():
			_add_scene(entity)
			appeared.append(["entity_appeared", entity])
	var ended: bool = not events.is_empty() and events[-1][0] == "ended"
	if changed and not ended:
		_add_signals(events, appeared)


## Returns the entity with an id, even if it has gone in this frame, or null.
func find_recent(id: int) -> NetEntity:
	return by_id.get(id, _departed.get(id))


func drop_unseen_fixtures() -> void:
	_fixtures.drop_unseen()


func clear() -> void:
	for id: int in by_id.keys():
		_remove(id)
	_departed.clear()
	_fixtures = null
	# Another server's rules may give the same names other shapes.
	_shared = _Placeholder._SharedResources.new()


# The game's events come after the arrivals, so that a handler of entity_appeared can connect to an entity's first one,
# and before the departures.
func _add_signals(events: Array, appeared: Array) -> void:
	var departed: Array = _departed.values().map(func(entity: NetEntity) -> Array: return ["entity_disappeared", entity])
	var first: int = events.find_custom(func(event: Array) -> bool: return event[0] == "game_event")
	if first < 0:
		events.append_array(departed + appeared)
	else:
		events.assign(events.slice(0, first) + appeared + events.slice(first) + departed)


func _move(ids: PackedInt64Array, arrivals: Array[NetEntity]) -> void:
	var teams: PackedInt32Array = _link.get_changed_entity_teams()
	var owners: PackedInt64Array = _link.get_changed_entity_owners()
	var positions: PackedVector3Array = _link.get_changed_entity_positions()
	var rotations: PackedVector3Array = _link.get_changed_entity_rotations()
	var velocities: PackedVector3Array = _link.get_changed_entity_velocities()
	var healths: PackedFloat32Array = _link.get_changed_entity_health_shares()
	for row: int in ids.size():
		var entity: NetEntity = by_id.get(ids[row])
		if entity == null:
			entity = _add_entity(ids[row], _link.describe_changed_entity(row), arrivals)
		var velocity: Vector3 = velocities[row]
		var repaint: bool = entity.team != teams[row] or entity.health_share != healths[row]
		entity.team = teams[row]
		entity.owner_id = owners[row]
		entity.velocity = velocity
		entity.health_share = healths[row]
		if entity.kind == NetEntity.Kind.VEHICLE:
			_work_vehicle(entity, _link.get_changed_vehicle(row))
		if entity.kind != NetEntity.Kind.PROJECTILE:
			entity.transform = Transform3D(Basis.from_euler(rotations[row]), positions[row])
			_fixtures.show_pose(entity)
		elif Vector2(velocity.x, velocity.z).length() > 0.01:
			entity.transform = Transform3D(Basis.looking_at(velocity), positions[row])
		else:
			entity.position = positions[row]
		if repaint and _placeholders.has(entity):
			_placeholders[entity].paint()


func _work_vehicle(vehicle: NetEntity, values: PackedVector3Array) -> void:
	vehicle.throttle = values[0].x
	vehicle.occupied_seats = int(values[0].y)
	for i: int in vehicle.turrets.size():
		vehicle.turrets[i].aim = values[1 + i]


func _add_entity(id: int, description: Dictionary, arrivals: Array[NetEntity]) -> NetEntity:
	var entity: NetEntity = by_id.get(description["replaces"])
	if entity != null:
		by_id.erase(entity.id)
	else:
		entity = NetEntity.new()
		entity._game = _client._net_game
		entity._client = _client
		entity.kind = description["kind"]
		entity.kind_name = description["kind_name"]
		entity.variant = description["name"]
		entity.bounds.position = description["min"]
		entity.bounds.end = description["max"]
		entity.wheels = description["wheels"]
		entity.seats = description["seats"]
		var rgba: int = description["rgba"]
		entity.color = Color.hex(rgba)
		if entity.kind == NetEntity.Kind.VEHICLE:
			var rules: Dictionary = _client._net_game.read_vehicle(entity.variant)
			entity.is_fixed = rules["fixed"]
			for turret: Dictionary in rules["turrets"]:
				entity.turrets.append(NetTurret._of(entity, turret))
		entity.name = "Entity%d" % id
		add_child(entity)
		arrivals.append(entity)
	entity.id = id
	by_id[id] = entity
	var fixture: int = description["fixture"]
	_fixtures.bind(entity, fixture)
	return entity


func _add_scene(entity: NetEntity) -> void:
	var scene: PackedScene = _scene_for(entity)
	if scene != null:
		entity.scene = scene.instantiate()
		entity.add_child(entity.scene)
	else:
		_add_placeholder(entity)


func _switch_placeholders() -> void:
	_showing_placeholders = _client.show_placeholders
	for placeholder: _Placeholder in _placeholders.values():
		placeholder.free()
	_placeholders.clear()
	for entity: NetEntity in by_id.values():
		_add_placeholder(entity)


func _add_placeholder(entity: NetEntity) -> void:
	if _showing_placeholders and entity.scene == null and not _fixtures.has_node_for(entity):
		_placeholders[entity] = _Placeholder.new(entity, _client, _shared)
		entity.add_child(_placeholders[entity], false, INTERNAL_MODE_FRONT)


func _scene_for(entity: NetEntity) -> PackedScene:
	match entity.kind:
		NetEntity.Kind.VEHICLE:
			return _client.vehicle_variants.get(entity.variant, _client.vehicle_scene)
		NetEntity.Kind.PROJECTILE:
			return _client.projectile_variants.get(entity.variant, _client.projectile_scene)
		NetEntity.Kind.BUILDABLE:
			return _client.buildable_variants.get(entity.variant, _client.buildable_scene)
		NetEntity.Kind.DECLARED:
			var scenes: Dictionary[String, PackedScene] = _client.entity_scenes
			return scenes.get("%s.%s" % [entity.kind_name, entity.variant], scenes.get(entity.kind_name))
	return null


func _remove(id: int) -> void:
	var entity: NetEntity = by_id[id]
	by_id.erase(id)
	_placeholders.erase(entity)
	_fixtures.unbind(entity)
	entity.queue_free()
