extends CanvasLayer
## Says what the join is doing, or why it failed, and offers to try again.

const Caption := preload("caption.gd")

const FAILURE_COLOR := Color(1.0, 0.65, 0.55)

var _client: NetClient
var _line := Caption.new(HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_CENTER, 22)


func _init(client: NetClient) -> void:
	_client = client
	layer = 100
	add_child(_line)


func _unhandled_input(event: InputEvent) -> void:
	if _has_failed() and event.is_action_pressed(&"ui_accept"):
		if _client._lobby and _client._lobby._again.is_valid():
			_client._lobby._again.call()
		else:
			_client._join(0)


func update(_delta: float) -> void:
	_line.text = _text() + ("\n\nPress Enter to try again." if _has_failed() else "")
	_line.modulate = FAILURE_COLOR if _has_failed() else Color.WHITE


func _text() -> String:
	var lobby: NetLobby = _client._lobby
	if _is_idle() and lobby and (lobby._again.is_valid() or lobby.is_searching()) and lobby.get_status():
		return lobby.get_status()
	return _client.get_status()


func _is_idle() -> bool:
	return _client.get_state() == NetClient.State.DISCONNECTED


func _has_failed() -> bool:
	return _is_idle() and not _text().is_empty() and not (_client._lobby and _client._lobby.is_searching())
