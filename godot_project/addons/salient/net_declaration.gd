@tool
class_name NetDeclaration
extends RefCounted
## The names of all that a game declares, from [member NetClient.declaration].
##
## A script needs it only to find out what there is, as for a menu of key bindings, or for a HUD that serves several
## games. One never changes: each match brings its own.

const _Field := preload("client/field.gd")

## The name that the game gave itself. It is [code]salient[/code] for the built-in one.
var game_name: String = ""

var _player_fields: Dictionary[StringName, _Field] = {}
var _match_fields: Dictionary[StringName, _Field] = {}
## For each kind, its fields by name.
var _entity_fields: Dictionary[StringName, Dictionary] = {}
## The names of the variants of each kind that is the game's own.
var _variants: Dictionary[StringName, Array] = {}
## These two are in the order of the events' numbers.
var _events: Array[StringName] = []
var _arguments: Array[Array] = []
var _buttons: Array[StringName] = []
var _axes: Array[StringName] = []
## The name of the declared key of each input action, which may be empty.
var _keys: Dictionary[StringName, String] = {}
var _rules: Dictionary[StringName, Variant] = {}


# Takes the result of SalientLink.describe_game, which is empty after an error.
func _init(description: Array = []) -> void:
	if description.is_empty():
		return
	var text: String = description[0]
	var values: Dictionary = description[1]
	var game: Dictionary = JSON.parse_string(text)
	game_name = game["name"]
	_player_fields = _fields_of(game["player"])
	_match_fields = _fields_of(game["match"])
	for kind: Dictionary in game["kinds"]:
		_add_kind(kind)
	for event: Dictionary in game.get("events", []):
		_events.append(_Field.path_of(event))
		_arguments.append(_fields_of(event["arguments"]).values())
	for button: Dictionary in game.get("buttons", []):
		_buttons.append(button["name"])
		_keys[StringName("salient_%s" % button["name"])] = button.get("key", "")
	for axis: Dictionary in game.get("axes", []):
		_axes.append(axis["name"])
		for side: String in ["negative", "positive"]:
			_keys[StringName("salient_%s_%s" % [axis["name"], side])] = axis.get(side + "_key", "")
	for path: String in values:
		_rules[StringName(path)] = values[path]


## Returns what [method NetPlayer.get_field] takes.
func get_player_fields() -> Array[StringName]:
	return _player_fields.keys()


## Returns what [method NetMatch.get_field] takes.
func get_match_fields() -> Array[StringName]:
	return _match_fields.keys()


## Returns what [method NetEntity.get_field] takes for a kind of entity.
func get_entity_fields(kind_name: StringName) -> Array[StringName]:
	var fields: Dictionary = _entity_fields.get(kind_name, {})
	return Array(fields.keys(), TYPE_STRING_NAME, &"", null)


## Returns each value that [member NetEntity.kind_name] can have.
func get_kinds() -> Array[StringName]:
	return _entity_fields.keys()


## Returns what [method NetClient.get_event] takes.
func get_events() -> Array[StringName]:
	return _events.duplicate()


## Returns what [method NetClient.get_button] takes.
func get_buttons() -> Array[StringName]:
	return _buttons.duplicate()


## Returns what [method NetClient.set_axis] takes.
func get_axes() -> Array[StringName]:
	return _axes.duplicate()


## Returns the input actions of those buttons and axes.
func get_actions() -> Array[StringName]:
	return _keys.keys()


## Returns what [method NetClient.get_rule] takes.
func get_rules() -> Array[StringName]:
	return _rules.keys()


func _add_kind(kind: Dictionary) -> void:
	var kind_name: StringName = kind["name"]
	if kind_name.is_empty():
		return
	_entity_fields[kind_name] = _fields_of(kind["state"])
	if not kind.has("engine") and kind_name != &"buildable":
		var variants: Array = kind.get("variants", [])
		_variants[kind_name] = variants.map(func(variant: Dictionary) -> String: return variant["name"])


static func _fields_of(layout: Variant) -> Dictionary[StringName, _Field]:
	var described: Dictionary = layout
	var fields: Dictionary[StringName, _Field] = {}
	for declared: Dictionary in described.get("fields", []):
		var field := _Field.new(declared)
		fields[field.path] = field
	return fields
