extends Label
## Sends a callout to the team on F1 to F3, as one byte, and lists the callouts and pings that arrive.

const MESSAGE: String = "callout"
const CALLOUTS: Array[String] = ["Follow me", "Need help", "All clear"]
const MAX_LINES: int = 5

@export var client: NetClient

var _lines := PackedStringArray()


func _ready() -> void:
	client.player_message_received.connect(_on_player_message_received)


func _unhandled_key_input(event: InputEvent) -> void:
	var callout: int = (event as InputEventKey).keycode - KEY_F1
	if event.is_pressed() and not event.is_echo() and callout >= 0 and callout < CALLOUTS.size():
		client.send_to_players(NetClient.Audience.TEAM, MESSAGE, PackedByteArray([callout]))


# The bytes come from another player's game, so they may be anything.
func _on_player_message_received(sender_id: int, message_name: String, data: PackedByteArray) -> void:
	if message_name == MESSAGE and data.size() == 1 and data[0] < CALLOUTS.size():
		_add_line(sender_id, CALLOUTS[data[0]])


func _on_pinged(player_id: int, _at: Vector3, on_enemy: bool) -> void:
	_add_line(player_id, "Enemy there" if on_enemy else "Look there")


func _add_line(player_id: int, line: String) -> void:
	var player: NetPlayer = client.get_player(player_id)
	if player == null:
		return
	_lines.append("%s: %s" % [player.player_name, line])
	_lines = _lines.slice(-MAX_LINES)
	text = "\n".join(_lines)
