extends Control
## Starts or joins a match. In a match Esc opens it, and the match goes on behind it.

@export var client: NetClient

var _is_paused: bool = false

@onready var _name: LineEdit = %Name
@onready var _address: LineEdit = %Address
@onready var _bots: SpinBox = %Bots
@onready var _play: Button = %Play
@onready var _leave: Button = %Leave
@onready var _status: Label = %Status
@onready var _options: Control = %Options


func _ready() -> void:
	_name.text = client.player_name
	_address.text = client.server_address
	_bots.value = client.bots
	client.status_changed.connect(_status.set_text)
	client.connected_to_server.connect(_set_paused.bind(false))
	_play.grab_focus()


func _process(_delta: float) -> void:
	var state: NetClient.State = client.get_state()
	visible = state != NetClient.State.CONNECTED or _is_paused
	_options.visible = state == NetClient.State.DISCONNECTED
	_leave.visible = not _options.visible
	_play.text = "Play" if _options.visible else "Resume"
	_play.disabled = not _options.visible and state != NetClient.State.CONNECTED


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"arena_menu") and client.get_state() == NetClient.State.CONNECTED:
		_set_paused(not _is_paused)
		get_viewport().set_input_as_handled()


func _set_paused(is_paused: bool) -> void:
	_is_paused = is_paused
	visible = is_paused
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if is_paused else Input.MOUSE_MODE_CAPTURED
	if is_paused:
		_play.grab_focus()


func _on_play_pressed() -> void:
	if client.get_state() == NetClient.State.CONNECTED:
		_set_paused(false)
		return
	client.player_name = _name.text
	client.server_address = _address.text.strip_edges()
	client.bots = roundi(_bots.value)
	client.connect_to_server()


func _on_leave_pressed() -> void:
	client.disconnect_from_server()
	_status.text = ""
	_set_paused(true)


func _on_quit_pressed() -> void:
	get_tree().quit()
