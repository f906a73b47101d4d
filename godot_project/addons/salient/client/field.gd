@tool
## One field that the game declares, or one argument of an event. It reads its value from the bytes of a state.

const RADIANS_PER_UNIT: float = TAU / 65536.0
## For each type: its size in bytes, and Godot's type for it.
const TYPES: Dictionary[int, Vector2i] = {
	SalientLink.FIELD_BOOL: Vector2i(1, TYPE_BOOL),
	SalientLink.FIELD_INT8: Vector2i(1, TYPE_INT),
	SalientLink.FIELD_UINT8: Vector2i(1, TYPE_INT),
	SalientLink.FIELD_INT16: Vector2i(2, TYPE_INT),
	SalientLink.FIELD_UINT16: Vector2i(2, TYPE_INT),
	SalientLink.FIELD_INT32: Vector2i(4, TYPE_INT),
	SalientLink.FIELD_UINT32: Vector2i(4, TYPE_INT),
	SalientLink.FIELD_INT64: Vector2i(8, TYPE_INT),
	SalientLink.FIELD_FLOAT32: Vector2i(4, TYPE_FLOAT),
	SalientLink.FIELD_FLOAT64: Vector2i(8, TYPE_FLOAT),
	SalientLink.FIELD_ANGLE: Vector2i(2, TYPE_FLOAT),
	SalientLink.FIELD_ID: Vector2i(4, TYPE_INT),
	SalientLink.FIELD_NAME: Vector2i(4, TYPE_STRING_NAME),
	SalientLink.FIELD_VECTOR2: Vector2i(8, TYPE_VECTOR2),
	SalientLink.FIELD_VECTOR3: Vector2i(12, TYPE_VECTOR3),
	SalientLink.FIELD_VECTOR2I: Vector2i(8, TYPE_VECTOR2I),
	SalientLink.FIELD_VECTOR3I: Vector2i(12, TYPE_VECTOR3I),
}

var path: StringName
## The widest audience that is told of it, numbered as in core/sim/decl.
var audience: int

var _type: int
## That of an array, or 0 for a single value.
var _length: int
var _offset: int
var _names: Array[StringName] = []


## Takes a decl.Field, as JSON has it.
func _init(declared: Dictionary) -> void:
	path = path_of(declared)
	audience = declared["audience"]
	_type = declared["type"]
	_length = declared.get("length", 0)
	_offset = declared["offset"]
	for text: String in declared.get("names", []):
		_names.append(StringName(text))


## Returns the name of a declared field or event, after that of its group.
static func path_of(declared: Dictionary) -> StringName:
	return "%s.%s" % [declared["group"], declared["name"]] if declared.has("group") else declared["name"]


## Returns the value in a state that begins at a byte. An array is typed, and is the caller's own.
func read(bytes: PackedByteArray, start: int) -> Variant:
	if _length == 0:
		return _read_one(bytes, start + _offset)
	var values := Array([], TYPES[_type].y, &"", null)
	for i: int in _length:
		values.append(_read_one(bytes, start + _offset + i * TYPES[_type].x))
	return values


func _read_one(bytes: PackedByteArray, at: int) -> Variant:
	match _type:
		SalientLink.FIELD_FLOAT32:
			return bytes.decode_float(at)
		SalientLink.FIELD_BOOL:
			return bytes[at] & 1 != 0
		SalientLink.FIELD_INT8:
			return bytes.decode_s8(at)
		SalientLink.FIELD_UINT8:
			return bytes[at]
		SalientLink.FIELD_INT16:
			return bytes.decode_s16(at)
		SalientLink.FIELD_UINT16:
			return bytes.decode_u16(at)
		SalientLink.FIELD_INT32:
			return bytes.decode_s32(at)
		SalientLink.FIELD_INT64:
			return bytes.decode_s64(at)
		SalientLink.FIELD_FLOAT64:
			return bytes.decode_double(at)
		SalientLink.FIELD_ANGLE:
			return bytes.decode_s16(at) * RADIANS_PER_UNIT
		SalientLink.FIELD_NAME:
			var index: int = bytes.decode_u32(at)
			return _names[index] if index < _names.size() else &""
		SalientLink.FIELD_VECTOR2:
			return Vector2(bytes.decode_float(at), bytes.decode_float(at + 4))
		SalientLink.FIELD_VECTOR3:
			return Vector3(bytes.decode_float(at), bytes.decode_float(at + 4), bytes.decode_float(at + 8))
		SalientLink.FIELD_VECTOR2I:
			return Vector2i(bytes.decode_s32(at), bytes.decode_s32(at + 4))
		SalientLink.FIELD_VECTOR3I:
			return Vector3i(bytes.decode_s32(at), bytes.decode_s32(at + 4), bytes.decode_s32(at + 8))
	return bytes.decode_u32(at)
