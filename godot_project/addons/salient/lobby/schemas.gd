## The schemas of the lobby's responses. Every response is checked against one, so that no script meets a
## missing field or a wrong type.
##
## A schema is a Variant.Type; a pattern for text; an array with one schema for its items; or a dictionary of
## schemas, in which a key that ends in "?" is optional. The key "*" keeps all other fields, unchecked.

const MAX_ITEMS: int = 200
const MAX_TEXT_LENGTH: int = 512
const MAX_DEPTH: int = 16
## Above this, a JSON number cannot hold every integer.
const MAX_NUMBER: float = 9e15

const ID: String = "[0-9a-f]{32}"
## Text that is safe to put in a header, a URL or a file.
const WORD: String = "[!-~]{1,1024}"

const NOTHING: Dictionary = {}
const REFUSAL: Dictionary = {"code": WORD, "error": TYPE_STRING}
const PROFILE: Dictionary = {"id": ID, "name": TYPE_STRING, "loadout": TYPE_STRING, "cosmetics": TYPE_STRING}
const SESSION: Dictionary = {"token": WORD, "profile": PROFILE}
const NEW_GUEST: Dictionary = {"token": WORD, "profile": PROFILE, "secret": WORD}
const PARTY: Dictionary = {"code": WORD, "members": [{"id": ID, "name": TYPE_STRING}]}
const PLACEMENT: Dictionary = {"server_id": ID, "address": WORD, "other_address?": WORD, "key": "[0-9a-fA-F]{64}", "team": TYPE_INT, "ticket": WORD}
const STATUS: Dictionary = {"state": WORD, "waited_s": TYPE_INT, "poll_after_ms": TYPE_INT, "placement?": PLACEMENT}
const SERVER: Dictionary = {
	"id": ID, "name": TYPE_STRING, "region": TYPE_STRING, "mode": TYPE_STRING, "map": TYPE_STRING,
	"players": TYPE_INT, "reserved": TYPE_INT, "capacity": TYPE_INT, "locked": TYPE_BOOL,
	"teams?": TYPE_INT, "game_name?": TYPE_STRING, "vip_seats?": TYPE_INT, "queued?": TYPE_INT, "queue_length?": TYPE_INT,
	"voice?": TYPE_BOOL,
}
const STATS: Dictionary = {
	"id": ID, "name": TYPE_STRING, "matches": TYPE_INT, "wins": TYPE_INT, "kills": TYPE_INT, "deaths": TYPE_INT,
	"score": TYPE_INT, "played_s": TYPE_INT, "unfinished?": TYPE_INT,
}
const EXPORT: Dictionary = {"profile": PROFILE, "matches": [{"*": true}], "next?": WORD, "*": true}
const DELETION: Dictionary = {"sanctioned": TYPE_BOOL}

var _patterns: Dictionary[String, RegEx] = {}


## Returns only the fields that the schema names, or null if the JSON does not match it.
func parse(text: String, schema: Dictionary) -> Variant:
	var json := JSON.new()
	return _fit(json.data, schema) if json.parse(text) == OK else null


func _fit(value: Variant, schema: Variant) -> Variant:
	if schema is Dictionary and value is Dictionary:
		var fields: Dictionary = schema
		var record: Dictionary = value
		return _fit_record(record, fields)
	if schema is Array and value is Array:
		var items: Array = value
		if items.size() > MAX_ITEMS:
			return null
		items = items.map(_fit.bind(schema[0]))
		if not items.has(null):
			return items
	elif schema is String and value is String:
		if not _patterns.has(schema):
			_patterns[schema] = RegEx.create_from_string("\\A%s\\z" % schema)
		return value if _patterns[schema].search(str(value)) else null
	elif is_same(schema, TYPE_STRING) and value is String:
		return str(value).left(MAX_TEXT_LENGTH).strip_escapes()
	elif is_same(schema, TYPE_INT) and value is float:
		var number: float = value
		if absf(number) <= MAX_NUMBER:
			return int(number)
	elif is_same(schema, TYPE_BOOL) and value is bool:
		return value
	return null


func _fit_record(record: Dictionary, fields: Dictionary) -> Variant:
	var fitted: Dictionary = _with_integers(record) if fields.has("*") else {}
	for field: String in fields:
		var key: String = field.trim_suffix("?")
		if key == "*" or (key != field and record.get(key) == null):
			fitted.erase(key)
			continue
		fitted[key] = _fit(record.get(key), fields[field])
		if fitted[key] == null:
			return null
	return fitted


## Returns a copy in which whole numbers are integers, as JSON's parser makes them all floats.
func _with_integers(value: Variant, depth: int = 0) -> Variant:
	if depth > MAX_DEPTH:
		return null
	if value is Array:
		var items: Array = value
		return items.map(_with_integers.bind(depth + 1))
	if value is Dictionary:
		var copy: Dictionary = {}
		for key: String in value:
			copy[key] = _with_integers(value[key], depth + 1)
		return copy
	if value is float:
		var number: float = value
		if number == floorf(number) and absf(number) <= MAX_NUMBER:
			return int(number)
	return value
