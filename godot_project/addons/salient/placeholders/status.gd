extends CanvasLayer
## Says what the join is doing, or why it failed, and offers to try again.

const Caption := preload("caption.gd")
const _Session := preload("../client/session.gd")

const FAILURE_COLOR := Color(1.0, 0.65, 0.55)

var _net_session: _Session
var _line := Caption.new(HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_CENTER, 22)


func _init(client: NetClient) -> void:
	_net_session = client._net_session
	layer = 100
	add_child(_line)


func _unhandled_input(event: InputEvent) -> void:
	if _has_failed() and event.is_action_pressed(&"ui_accept"):
		if _net_session.lobby and _net_session.lobby._again.is_valid():
			_net_session.lobby._again.call()
		else:
			_net_session.join()


func update(_delta: float) -> void:
	_line.text = _text() + ("\n\nPress Enter to try again." if _has_failed() else "")
	_line.modulate = FAILURE_COLOR if _has_failed() else Color.WHITE


func _text() -> String:
	var lobby: NetLobby = _net_session.lobby
	if _is_idle() and lobby and (lobby._again.is_valid() or lobby.is_searching()) and lobby.get_status():
		return lobby.get_status()
	return _net_session.status


func _is_idle() -> bool:
	return _net_session.state == NetClient.State.DISCONNECTED


func _has_failed() -> bool:
	return _is_idle() and not _text().is_empty() and not (_net_session.lobby and _net_session.lobby.is_searching())
