@tool
## The game's state of all players, of all entities, or of the match. It is fetched from the library by the first read
## of a frame, so a frame with no read pays nothing. gdext/field_table.go describes the rows.

const _Field := preload("field.gd")

## The word before each row's state, which has its audience.
const HEADER_BYTES: int = 4

var is_stale: bool = true

var _fetch: Callable
var _ids := PackedInt64Array()
var _bytes := PackedByteArray()
var _row_bytes: int = 0


func _init(fetch: Callable) -> void:
	_fetch = fetch


## Returns a field of the row with an id, or unknown if there is no such row or this client is not told the field.
func read(id: int, field: _Field, unknown: Variant) -> Variant:
	if is_stale:
		_refresh()
	var row: int = _ids.bsearch(id)
	if row == _ids.size() or _ids[row] != id or field.audience < _bytes[row * _row_bytes]:
		return unknown
	return field.read(_bytes, row * _row_bytes + HEADER_BYTES)


func _refresh() -> void:
	var table: Array = _fetch.call()
	is_stale = false
	_ids = table[0]
	_bytes = table[1]
	@warning_ignore("integer_division")
	_row_bytes = _bytes.size() / maxi(_ids.size(), 1)
