extends Node
## Keeps a NetEntity for each entity that the server sends. A frame spends time only on those that changed.

const Fixtures := preload("fixtures.gd")
const Level := preload("level.gd")
const Placeholder := preload("../placeholders/entity.gd")

var by_id: Dictionary[int, NetEntity] = {}

var _client: NetClient
var _link: SalientLink
var _fixtures: Fixtures
var _placeholders: Dictionary[NetEntity, Placeholder] = {}
var _showing_placeholders: bool = true
var _shared := Placeholder.SharedResources.new()


func _init(client: NetClient, link: SalientLink) -> void:
	name = "Entities"
	_client = client
	_link = link


## Appends the signals of entities that appear or disappear to events.
func update(events: Array, changed: bool) -> void:
	if _fixtures == null:
		_fixtures = Fixtures.new(Level.holding_map(_client), _link)
	if _showing_placeholders != _client.show_placeholders:
		_switch_placeholders()
	var signals: Array = []
	var arrivals: Array[NetEntity] = []
	if changed:
		for id: int in _link.get_gone_entity_ids():
			signals.append(["entity_disappeared", by_id[id]])
			_remove(id)
		_move(_link.get_changed_entity_ids(), arrivals)
	_fixtures.update(events, _client.local_player)

	# A scene's own code runs from here on, and may disconnect.
	for entity: NetEntity in arrivals:
		if not entity.is_queued_for_deletion():
			_add_scene(entity)
			signals.append(["entity_appeared", entity])
	var ended: bool = not events.is_empty() and events[-1][0] == "ended"
	if not ended:
		events.append_array(signals)


func drop_unseen_fixtures() -> void:
	_fixtures.drop_unseen()


func clear() -> void:
	for id: int in by_id.keys():
		_remove(id)
	_fixtures = null
	# Another server's rules may give the same names other shapes.
	_shared = Placeholder.SharedResources.new()


func _move(ids: PackedInt64Array, arrivals: Array[NetEntity]) -> void:
	var teams: PackedInt32Array = _link.get_changed_entity_teams()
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
		entity.velocity = velocity
		entity.health_share = healths[row]
		if entity.kind != NetEntity.Kind.PROJECTILE:
			entity.transform = Transform3D(Basis.from_euler(rotations[row]), positions[row])
			_fixtures.show_pose(entity)
		elif Vector2(velocity.x, velocity.z).length() > 0.01:
			entity.transform = Transform3D(Basis.looking_at(velocity), positions[row])
		else:
			entity.position = positions[row]
		if repaint and _placeholders.has(entity):
			_placeholders[entity].paint()


func _add_entity(id: int, description: Dictionary, arrivals: Array[NetEntity]) -> NetEntity:
	var entity: NetEntity = by_id.get(description["replaces"])
	if entity != null:
		by_id.erase(entity.id)
	else:
		entity = NetEntity.new()
		entity.kind = description["kind"]
		entity.variant = description["name"]
		entity.bounds.position = description["min"]
		entity.bounds.end = description["max"]
		entity.wheels = description["wheels"]
		entity.seats = description["seats"]
		var rgba: int = description["rgba"]
		entity.color = Color.hex(rgba)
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
	for placeholder: Placeholder in _placeholders.values():
		placeholder.free()
	_placeholders.clear()
	for entity: NetEntity in by_id.values():
		_add_placeholder(entity)


func _add_placeholder(entity: NetEntity) -> void:
	if _showing_placeholders and entity.scene == null and not _fixtures.has_node_for(entity):
		_placeholders[entity] = Placeholder.new(entity, _client, _shared)
		entity.add_child(_placeholders[entity], false, INTERNAL_MODE_FRONT)


func _scene_for(entity: NetEntity) -> PackedScene:
	match entity.kind:
		NetEntity.Kind.VEHICLE:
			return _client.vehicle_variants.get(entity.variant, _client.vehicle_scene)
		NetEntity.Kind.PROJECTILE:
			return _client.projectile_variants.get(entity.variant, _client.projectile_scene)
		NetEntity.Kind.BUILDABLE:
			return _client.buildable_variants.get(entity.variant, _client.buildable_scene)
	return null


func _remove(id: int) -> void:
	var entity: NetEntity = by_id[id]
	by_id.erase(id)
	_placeholders.erase(entity)
	_fixtures.unbind(entity)
	entity.queue_free()
