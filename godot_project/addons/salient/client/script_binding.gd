@tool
## Sets the variables of one mechanic's or mode's node from the match, and emits its signals.

const ScriptValues := preload("script_values.gd")

enum _Kind { PLAYER, ENTITY, TRIGGER, MATCH, MODE }

const KINDS: Dictionary[StringName, _Kind] = {
	&"SalientMechanic": _Kind.PLAYER, &"SalientEntityMechanic": _Kind.ENTITY, &"SalientTriggerMechanic": _Kind.TRIGGER,
	&"SalientMatchMechanic": _Kind.MATCH, &"SalientMode": _Kind.MODE,
}
## How near a trigger's centre its entity is, in metres.
const TRIGGER_TOLERANCE: float = 0.05
## How far a player's feet can be from a trigger that they touch, in metres.
const PLAYER_REACH: float = 2.0

var script_name: String

var _node: Node
var _client: NetClient
var _kind := _Kind.MATCH
## The player or the entity that the node stands for. With none, it hears the signals of all.
var _source: Node
## The trigger that a trigger's mechanic is under.
var _trigger: SalientTrigger
var _declaration: NetDeclaration
## The node's variable for each of the match's fields, as get_property_list describes it.
var _variables: Dictionary[StringName, Dictionary] = {}
var _mode_revision: int = -1


func _init(node: Node, client: NetClient) -> void:
	_node = node
	_client = client
	var script: Script = node.get_script()
	script_name = script.resource_path.get_file().get_basename()
	while script != null and not KINDS.has(script.get_global_name()):
		script = script.get_base_script()
	if script != null:
		_kind = KINDS[script.get_global_name()]
	if _kind == _Kind.PLAYER:
		_source = NetPlayer.of(node) if NetPlayer.of(node) != null else client.local_player
	elif _kind in [_Kind.ENTITY, _Kind.TRIGGER]:
		_source = NetEntity.of(node)
	if _kind == _Kind.TRIGGER and _source == null:
		_trigger = node.get_parent() as SalientTrigger
	if _trigger != null:
		client.entity_appeared.connect(_take_if_at_trigger)
		for entity: NetEntity in client.get_entities():
			_take_if_at_trigger(entity)
	# A scene that is made in mid-match can then read its variables in _ready.
	if client.get_state() == NetClient.State.CONNECTED:
		update()


func update() -> void:
	if not is_instance_valid(_source):
		_source = null
	if _declaration != _client.declaration:
		_enter_match()
	if _kind == _Kind.MODE:
		_update_mode()
	elif _kind == _Kind.MATCH:
		_read_fields(_client.match_state)
	elif _source is NetEntity or _source is NetPlayer and (_source as NetPlayer).in_view:
		_read_fields(_source)


## Whether the node stands for the source of an event.
func hears(source: Node) -> bool:
	if not is_instance_valid(_node) or not _node.is_inside_tree():
		return false
	if _trigger != null:
		return _is_at_trigger(source)
	return _source == null or _source == source


func emit(signal_name: StringName, values: Array) -> void:
	var script: Script = _node.get_script()
	for declared: Dictionary in script.get_script_signal_list():
		var parameters: Array = declared["args"]
		# The server's script may be of another release than the node's.
		if declared["name"] == signal_name and parameters.size() == values.size():
			var emission: Array = [signal_name]
			for i: int in values.size():
				var parameter: Dictionary = parameters[i]
				emission.append(ScriptValues.as_declared(values[i], parameter))
			_node.emit_signal.callv(emission)
			return


func _enter_match() -> void:
	_declaration = _client.declaration
	_variables.clear()
	_mode_revision = -1
	var fields: Array[StringName] = _field_names()
	var script: Script = _node.get_script()
	for property: Dictionary in script.get_script_property_list():
		var path := StringName("%s.%s" % [script_name, property["name"]])
		var field: StringName = property["name"] if _kind in [_Kind.ENTITY, _Kind.TRIGGER] else path
		if _declaration._rules.has(path):
			ScriptValues.assign(_node, property, _declaration._rules[path])
		elif _kind == _Kind.MODE or field in fields:
			_variables[field] = property


func _field_names() -> Array[StringName]:
	match _kind:
		_Kind.PLAYER:
			return _declaration.get_player_fields()
		_Kind.MATCH:
			return _declaration.get_match_fields()
	var entity := _source as NetEntity
	# The node may be in the scene of another kind, which has other fields.
	if entity != null and entity.kind_name != script_name:
		return []
	return _declaration.get_entity_fields(script_name)


func _read_fields(holder: Object) -> void:
	for field: StringName in _variables:
		var value: Variant = holder.call(&"get_field", field)
		if value != null:
			ScriptValues.assign(_node, _variables[field], value)


func _update_mode() -> void:
	if _mode_revision == _client._net_game.mode.revision:
		return
	_mode_revision = _client._net_game.mode.revision
	for field: StringName in _variables:
		var value: Variant = _client._net_game.mode.read(field)
		if value != null:
			ScriptValues.assign(_node, _variables[field], value)


func _take_if_at_trigger(entity: NetEntity) -> void:
	if entity.kind_name == script_name and _is_at_trigger(entity):
		_source = entity
		update()


# A trigger with no entity of its own emits its signals as the player who is in it.
func _is_at_trigger(source: Node) -> bool:
	if source is NetEntity:
		return (source as NetEntity).position.distance_to(_trigger.global_position) < TRIGGER_TOLERANCE
	if source is NetPlayer:
		return AABB(-_trigger.size / 2.0, _trigger.size).grow(PLAYER_REACH).has_point(_trigger.to_local(_client.last_event.position))
	return false
