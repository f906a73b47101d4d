@tool
## The variables that a mode in GDScript shows. They come as game messages, which docs/reference/scripted-modes.md
## describes.

const SHOWN_PREFIX: String = "salient.shown."
const SIGNAL_MESSAGE: String = "salient.signal"
const MAX_PARTS: int = 24

## Increases at each change.
var revision: int = 0
## Set while a replay seeks, which sends the last message of each name again.
var is_muted: bool = false

## The latest message of each number. A large collection has several.
var _parts: Dictionary[int, Dictionary] = {}


## Returns a message's name and value, or nothing if it has none.
static func parse(data: PackedByteArray) -> Dictionary:
	var json := JSON.new()
	if json.parse(data.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return {}
	var message: Dictionary = json.data
	if message.get("name") is not String or not message.has("value"):
		return {}
	var text: String = message["name"]
	return {"name": StringName(text), "value": JSON.to_native(message["value"])}


func receive(message_name: String, data: PackedByteArray) -> void:
	var number: int = message_name.trim_prefix(SHOWN_PREFIX).to_int()
	if number >= 0 and number < MAX_PARTS:
		_parts[number] = parse(data)
		_parts.sort()
		revision += 1


func clear() -> void:
	_parts.clear()
	revision += 1


## Returns a variable, such as capture_the_flag.carriers, or null. A collection is the caller's own.
func read(path: StringName) -> Variant:
	var value: Variant = null
	for part: Dictionary in _parts.values():
		if part.get("name") == path:
			value = _join(value, part["value"])
	return value


static func _join(start: Variant, rest: Variant) -> Variant:
	if rest is Array:
		var items: Array = rest
		var list: Array = start if start is Array else Array([], items.get_typed_builtin(), &"", null)
		list.append_array(items.duplicate(true))
		return list
	if rest is Dictionary:
		var entries: Dictionary = rest
		if start is not Dictionary:
			return entries.duplicate(true)
		var table: Dictionary = start
		table.merge(entries.duplicate(true))
		return table
	return rest
