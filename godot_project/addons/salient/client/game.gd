@tool
## Gives a NetClient, its players, its entities and its match what the game declares: state, events, inputs and rules.
##
## A server may declare more than the build does, so a name is known to be wrong only in a match. Before that it reads
## as unknown, with no error.

const _Field := preload("field.gd")
const _FieldTable := preload("field_table.gd")
const ModeState := preload("mode_state.gd")
const ScriptNodes := preload("script_nodes.gd")

## Keeps the events' signals apart from each object's own.
const SIGNAL_PREFIX: String = "event:"

var declaration: NetDeclaration
## The values of the game's axes, in their order.
var axes := Vector4.ZERO
var mode := ModeState.new()
var nodes := ScriptNodes.new()

var _link: SalientLink
var _build: NetDeclaration
var _players: _FieldTable
var _entities: _FieldTable
var _match: _FieldTable
## The engine's rules, nested as in a rules file. It is empty until it is needed.
var _engine_rules: Dictionary = {}
## The events that scripts have asked for, to check against each match.
var _wanted_events: Dictionary[StringName, bool] = {}
## The errors that were logged in this match. A HUD would repeat one in every frame.
var _reported: Dictionary[String, bool] = {}


func _init(link: SalientLink) -> void:
	_link = link
	_build = NetDeclaration.new(link.describe_game())
	declaration = _build
	_players = _FieldTable.new(link.get_player_fields)
	_entities = _FieldTable.new(link.get_entity_fields)
	_match = _FieldTable.new(link.get_match_fields)


## Takes the declaration of the match that the link shows.
func enter_match() -> void:
	declaration = NetDeclaration.new(_link.describe_game())
	axes = Vector4.ZERO
	_engine_rules = {}
	_reported.clear()
	for event_name: StringName in _wanted_events:
		_check_event(event_name)


func leave_match() -> void:
	declaration = _build
	axes = Vector4.ZERO
	_engine_rules = {}
	mode.clear()
	begin_frame()


## Call it whenever the link shows something else.
func begin_frame() -> void:
	_players.is_stale = true
	_entities.is_stale = true
	_match.is_stale = true


func read_player(id: int, path: StringName, unknown: Variant) -> Variant:
	var field: _Field = declaration._player_fields.get(path)
	if field != null:
		return _players.read(id, field, unknown)
	_report("NetPlayer.get_field", "a player has no field", path, declaration.get_player_fields())
	return unknown


func read_entity(id: int, kind_name: StringName, path: StringName, unknown: Variant) -> Variant:
	var fields: Dictionary = declaration._entity_fields.get(kind_name, {})
	var field: _Field = fields.get(path)
	if field != null:
		return _entities.read(id, field, unknown)
	_report("NetEntity.get_field", "the kind %s has no field" % kind_name, path, declaration.get_entity_fields(kind_name))
	return unknown


## mode_name is that of the match's mode, or "" until the server has said.
func read_match(path: StringName, unknown: Variant, mode_name: String) -> Variant:
	var field: _Field = declaration._match_fields.get(path)
	if field != null:
		return _match.read(0, field, unknown)
	if path.get_slice(".", 0) == mode_name or mode_name.is_empty() and _may_be_of_a_mode(path):
		var shown: Variant = mode.read(path)
		return shown if shown != null else unknown
	_report("NetMatch.get_field", "the match has no field", path, declaration.get_match_fields())
	return unknown


func read_rule(path: StringName, unknown: Variant) -> Variant:
	var value: Variant = declaration._rules[path] if declaration._rules.has(path) else _find_engine_rule(path)
	if value is Array or value is Dictionary:
		@warning_ignore("unsafe_method_access")
		return value.duplicate(true)
	return value if value != null else unknown


## Returns a vehicle's table of the rules, which the caller must not change.
func read_vehicle(vehicle_name: String) -> Dictionary:
	return _find_engine_rule(&"vehicles")[vehicle_name]


func _find_engine_rule(path: StringName) -> Variant:
	if _engine_rules.is_empty():
		_engine_rules = _link.get_engine_rules()
	if not _engine_rules.has(path.get_slice(".", 0)):
		_report("NetClient.get_rule", "the game has no rule", path, declaration.get_rules() + _keys_of(_engine_rules))
		return null
	var value: Variant = _engine_rules
	for key: String in path.split("."):
		var table: Dictionary = value if value is Dictionary else {}
		if not table.has(key):
			_report("NetClient.get_rule", "the table that leads to %s has no key" % path, key, _keys_of(table))
			return null
		value = table[key]
	return value


static func _keys_of(table: Dictionary) -> Array[StringName]:
	return Array(table.keys().map(func(key: String) -> StringName: return key), TYPE_STRING_NAME, &"", null)


func button_bit(button_name: StringName) -> int:
	var index: int = declaration._buttons.find(button_name)
	if index < 0:
		_report("NetClient.get_button", "the game has no button", button_name, declaration.get_buttons())
		return 0
	return 1 << (SalientLink.FIRST_BUTTON_BIT + index)


func set_axis(axis_name: StringName, value: float) -> void:
	var index: int = declaration._axes.find(axis_name)
	if index < 0:
		_report("NetClient.set_axis", "the game has no axis", axis_name, declaration.get_axes())
	else:
		axes[index] = value


## Returns an object's signal for an event, which is made on first use.
func signal_of(object: Object, event_name: StringName) -> Signal:
	var signal_name: String = SIGNAL_PREFIX + event_name
	if not object.has_user_signal(signal_name):
		object.add_user_signal(signal_name)
	_wanted_events[event_name] = true
	_check_event(event_name)
	return Signal(object, signal_name)


## Emits an object's signal for the event with an index, if it has one. The event's arguments follow those in first.
func emit_event(object: Object, index: int, first: Array, bytes: PackedByteArray) -> void:
	var signal_name: String = SIGNAL_PREFIX + declaration._events[index]
	if not object.has_user_signal(signal_name):
		return
	object.emit_signal.callv([signal_name] + first + read_arguments(index, bytes))


func read_arguments(index: int, bytes: PackedByteArray) -> Array:
	return declaration._arguments[index].map(func(argument: _Field) -> Variant: return argument.read(bytes, 0))


## Warns of each key of NetClient.entity_scenes that no entity of this match can have.
func check_scenes(keys: Array[String]) -> void:
	var known: Array[String] = []
	for kind_name: StringName in declaration._variants:
		known.append(String(kind_name))
		for variant: String in declaration._variants[kind_name]:
			known.append("%s.%s" % [kind_name, variant])
	for key: String in keys:
		if key not in known:
			push_warning("NetClient.entity_scenes: the game has no kind or variant \"%s\"; it has %s" % [key, ", ".join(known) if known else "none"])


func _check_event(event_name: StringName) -> void:
	if event_name not in declaration._events and not _may_be_of_a_mode(event_name):
		_report("NetClient.get_event", "the game has no event", event_name, declaration.get_events())


# A mode declares nothing, so its names cannot be checked. They start with its own, which no mechanic has.
func _may_be_of_a_mode(path: StringName) -> bool:
	var prefix: String = path.get_slice(".", 0) + "."
	var declared: Array[StringName] = declaration._events + declaration.get_match_fields() + declaration.get_player_fields()
	return "." in String(path) and not declared.any(func(other: StringName) -> bool: return other.begins_with(prefix))


func _report(method: String, problem: String, wrong: StringName, right: Array[StringName]) -> void:
	var text: String = "%s: %s \"%s\"" % [method, problem, wrong]
	if declaration != _build and not _reported.has(text):
		_reported[text] = true
		push_error("%s; it has %s" % [text, ", ".join(right) if right else "none"])
