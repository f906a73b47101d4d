## Drives the scene's own doors, lifts and destructibles, in place of placeholders.
##
## The server sends a destructible only while it stands and is near. So one that is near and is
## not sent was destroyed while this player was far away, or before this player joined.

## A destructible counts as near within this fraction of the server's view distance.
const NEAR_SHARE: float = 0.8
## A crowded place takes a few snapshots to fill in, so one counts as destroyed only after two checks this far apart.
const CHECK_MSEC: int = 500
const DESTRUCTIBLES: StringName = &"_salient_destructibles"
const MOVERS: StringName = &"_salient_movers"

## Both are keyed by the fixture's index in the map.
var _movers: Dictionary[int, Node] = {}
var _destructibles: Dictionary[int, Node] = {}
var _centers: PackedVector3Array
var _near_m: float

var _nodes: Dictionary[NetEntity, Node] = {}
## The index of each destructible that has been shown, by its entity's id.
var _indices: Dictionary[int, int] = {}
## The destructibles that are drawn intact but that the server is not sending, and whether each was near at
## the last check.
var _unseen: Dictionary[int, bool] = {}
var _checked_at: int = Time.get_ticks_msec()


func _init(level: Node, link: SalientLink) -> void:
	_centers = link.get_map_destructible_centers()
	_near_m = NEAR_SHARE * link.get_view_range()
	_movers = _gather(level, MOVERS)
	_destructibles = _gather(level, DESTRUCTIBLES)
	for index: int in _destructibles:
		if index < _centers.size():
			_show_standing(index, true)
			_unseen[index] = false


func has_node_for(entity: NetEntity) -> bool:
	return _nodes.has(entity)


func bind(entity: NetEntity, index: int) -> void:
	if entity.kind == NetEntity.Kind.MOVER and _movers.has(index):
		_nodes[entity] = _movers[index]
	elif entity.kind == NetEntity.Kind.DESTRUCTIBLE and _destructibles.has(index):
		_nodes[entity] = _destructibles[index]
		_indices[entity.id] = index
		_unseen.erase(index)
		_show_standing(index, true)


func unbind(entity: NetEntity) -> void:
	if _nodes.erase(entity) and _indices.has(entity.id):
		_unseen[_indices[entity.id]] = false


func show_pose(entity: NetEntity) -> void:
	if _nodes.has(entity) and is_instance_valid(_nodes[entity]):
		_nodes[entity].call(&"_salient_show_pose", entity.transform)


func update(events: Array, local: NetLocalPlayer) -> void:
	if _destructibles.is_empty():
		return
	for event: Array in events:
		if event[0] == "entity_destroyed" and _indices.has(event[2]):
			_show_standing(_indices[event[2]], false)
			_indices.erase(event[2])
	if Time.get_ticks_msec() - _checked_at < CHECK_MSEC:
		return
	_checked_at = Time.get_ticks_msec()
	for index: int in _unseen.keys():
		var near: bool = local.alive and _centers[index].distance_to(local.position) < _near_m
		if near and _unseen[index]:
			_show_standing(index, false)
		else:
			_unseen[index] = near


## Treats every destructible that the server is not sending as destroyed.
func drop_unseen() -> void:
	for index: int in _unseen.keys():
		_show_standing(index, false)


func _show_standing(index: int, standing: bool) -> void:
	if not standing:
		_unseen.erase(index)
	if is_instance_valid(_destructibles[index]):
		_destructibles[index].call(&"_salient_show_standing", standing)


static func _gather(level: Node, group: StringName) -> Dictionary[int, Node]:
	var nodes: Dictionary[int, Node] = {}
	for node: Node in level.get_tree().get_nodes_in_group(group) if level else []:
		var index: int = node.call(&"_salient_fixture_index")
		if index >= 0 and level.is_ancestor_of(node):
			node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
			nodes[index] = node
	return nodes
