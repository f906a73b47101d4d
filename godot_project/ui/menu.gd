extends Control
## Shown whenever the player is not playing: while joining, after a failure, and on Escape.
## It frees the mouse while it is open, which rests the controls.

const FAILURE_COLOR := Color(1.0, 0.6, 0.5)

@export var client: NetClient

@onready var _status: Label = %Status
@onready var _progress: ProgressBar = %Progress
@onready var _server: LineEdit = %Server
@onready var _name: LineEdit = %Name
@onready var _resume: Button = %Resume
@onready var _connect: Button = %Connect


func _ready() -> void:
	_server.text = client.server_address
	_name.text = client.player_name
	_open("")

	_resume.pressed.connect(_close)
	_connect.pressed.connect(_join)
	_server.text_submitted.connect(_join.unbind(1))
	_name.text_submitted.connect(_join.unbind(1))
	(%Quit as Button).pressed.connect(get_tree().quit)
	client.download_progressed.connect(_on_download_progressed)
	client.connected_to_server.connect(_close)
	client.status_changed.connect(_open)
	client.connection_failed.connect(_on_failure.unbind(1))
	client.server_disconnected.connect(_on_failure.unbind(1))


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel") and client.get_state() == NetClient.State.CONNECTED:
		if visible:
			_close()
		else:
			_open("Playing on %s. The match does not pause." % client.get_map_name())
		get_viewport().set_input_as_handled()


func _open(status: String, color: Color = Color.WHITE) -> void:
	var playing: bool = client.get_state() == NetClient.State.CONNECTED
	_status.text = status
	_status.modulate = color
	_progress.hide()
	_resume.visible = playing
	_connect.text = "Reconnect" if playing else "Connect"
	show()
	(_resume if playing else _connect).grab_focus()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _close() -> void:
	hide()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _join() -> void:
	client.server_address = _server.text
	client.player_name = _name.text.strip_edges()
	client.connect_to_server()


func _on_download_progressed(received_bytes: int, total_bytes: int) -> void:
	_progress.max_value = total_bytes
	_progress.value = received_bytes
	_progress.show()


func _on_failure() -> void:
	_open(client.get_status(), FAILURE_COLOR)
	_connect.text = "Try again"
