## The channels that the server has put the player in, and whether they can talk on each.

var state := SalientVoice.STATE_OFF
var connection_problem: String = ""
var is_muted: bool = false

## Each channel as SalientVoice.get_channels gives it.
var _by_name: Dictionary[StringName, Dictionary] = {}
## It also has those that the player has left, on which a last word may still be playing.
var _by_id: Dictionary[int, Dictionary] = {}


func read(channels: Array) -> void:
	_by_name = {}
	for channel: Dictionary in channels:
		_by_name[StringName(str(channel["name"]))] = channel
		_by_id[channel["id"]] = channel


func names() -> Array[StringName]:
	return _by_name.keys()


func id_of(channel: StringName) -> int:
	return _by_name[channel]["id"]


func name_of(id: int) -> StringName:
	return _by_id[id]["name"] if _by_id.has(id) else ""


## Returns how far a proximity channel carries, in metres.
func range_of(id: int, from_enemy: bool) -> float:
	return _by_id[id]["enemy_range" if from_enemy else "range"] if _by_id.has(id) else 0.0


func problem_with(channel: StringName) -> String:
	if state == SalientVoice.STATE_OFF:
		return "There is no voice chat here."
	if is_muted:
		return "The server has muted you."
	if not _by_name.has(channel):
		return "You are not on the %s channel now." % channel
	if not _by_name[channel]["talk"]:
		return "You cannot talk on the %s channel now." % channel
	if state == SalientVoice.STATE_CONNECTING:
		return "Voice chat is not connected: %s." % connection_problem if connection_problem else "Voice chat is still connecting."
	return ""
