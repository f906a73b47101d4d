extends "res://ui/view.gd"
## Shown whenever the player is not playing: at the start, while joining, after a failure, and on Escape.

signal join_requested(address: String)
signal browse_requested(url: String)
## An empty mode is the level's own.
signal local_match_requested(mode: String, teams: int)
signal leave_requested
## Host or LAN wants the place beside the menu.
signal panel_opened
signal watch_requested(source: String, password: String)

const Menu := preload("res://ui/menu.gd")
const Graphics := preload("res://game/graphics.gd")

const MAX_BOTS: int = SalientLink.DEFAULT_PLAYERS - 1
## The mode and the number of teams of each kind of local match.
const LOCAL_MATCHES: Dictionary[String, Array] = {
	"Level's mode": ["", 2], "Free-for-all": ["free_for_all", 2], "2 teams": ["deathmatch", 2], "3 teams": ["deathmatch", 3],
	"4 teams": ["deathmatch", 4], "8 teams": ["deathmatch", 8], "16 teams": ["deathmatch", 16],
}

@export var graphics: Graphics
@export var effects: NetEffects
@export var voice: NetVoice

@onready var _status: Label = %Status
@onready var _progress: ProgressBar = %Progress
@onready var _name: LineEdit = %Name
@onready var _server: LineEdit = %Server
@onready var _lobby: LineEdit = %Lobby
@onready var _password: LineEdit = %Password
@onready var _replay: LineEdit = %Replay
@onready var _watch_password: LineEdit = %WatchPassword
@onready var _bots: SpinBox = %Bots
@onready var _mode: OptionButton = %Mode
@onready var _team: MenuButton = %Team
@onready var _game_keys: Label = %GameKeys
@onready var _fine: CheckButton = %Fine
@onready var _volume: Slider = %Volume
@onready var _local: Button = %Local
@onready var _join: Button = %Join
@onready var _host: Button = %Host
@onready var _lan: Button = %Lan
@onready var _resume: Button = %Resume
@onready var _leave: Button = %Leave


func _ready() -> void:
	_name.text = client.player_name
	_server.text = client.server_address if client.server_address else _server.text
	_password.text = client.password
	_bots.max_value = MAX_BOTS
	_bots.value = client.bots
	for title: String in LOCAL_MATCHES:
		_mode.add_item(title)
	_fine.button_pressed = graphics.sun.shadow_enabled
	var mouse: Slider = %Mouse
	mouse.value = client.mouse_sensitivity
	# An exported game cannot bake its scene. It plays against bots through Host.
	(%LocalRow as Control).visible = OS.has_feature("editor")
	_host.button_pressed = _is_hosting()
	_open("")

	mouse.value_changed.connect(func(value: float) -> void: client.mouse_sensitivity = value)
	_volume.value_changed.connect(_set_volume)
	_volume.drag_ended.connect(effects.play.bind(&"shot.rifle").unbind(1))
	_fine.toggled.connect(graphics.set_fine)
	_local.pressed.connect(_request_local_match)
	_join.pressed.connect(_request_join)
	_host.pressed.connect(panel_opened.emit)
	_lan.pressed.connect(panel_opened.emit)
	_server.text_submitted.connect(_request_join.unbind(1))
	_password.text_submitted.connect(_request_join.unbind(1))
	_lobby.text_submitted.connect(_request_browse.unbind(1))
	(%Browse as Button).pressed.connect(_request_browse)
	_name.text_changed.connect(_tell_client.unbind(1))
	_password.text_changed.connect(_tell_client.unbind(1))
	_replay.text_submitted.connect(_request_watch.unbind(1))
	_watch_password.text_submitted.connect(_request_watch.unbind(1))
	(%Watch as Button).pressed.connect(_request_watch)
	_name.text_submitted.connect(func(_text: String) -> void: _first_button().grab_focus())
	_resume.pressed.connect(hide)
	_team.about_to_popup.connect(_list_teams)
	_team.get_popup().id_pressed.connect(_request_team)
	_leave.pressed.connect(leave_requested.emit)
	(%Identity as Button).pressed.connect(_copy_identity)
	(%Quit as Button).pressed.connect(get_tree().quit)
	client.download_progressed.connect(_on_download_progressed)
	client.connected_to_server.connect(hide)
	client.status_changed.connect(_open)
	client.connection_failed.connect(_on_failure.unbind(1))
	client.server_disconnected.connect(_on_failure.unbind(1))


# This runs before the default controls, which would only free the mouse, but after the chat.
func _shortcut_input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"demo_menu") or client.get_state() == NetClient.State.DISCONNECTED:
		return
	if not is_playing():
		_leave.grab_focus()
	elif visible:
		hide()
	else:
		_open("Playing on %s. The match does not pause." % client.get_map_name().capitalize())
	get_viewport().set_input_as_handled()


## Takes over what was entered in the last scene's menu.
func copy_fields(from: Menu) -> void:
	_server.text = from._server.text
	_lobby.text = from._lobby.text
	_mode.selected = from._mode.selected
	_lan.button_pressed = from._lan.button_pressed
	_fine.button_pressed = from._fine.button_pressed
	_volume.value = from._volume.value


func shows_host() -> bool:
	return _host.button_pressed and _host.is_visible_in_tree()


func shows_lan() -> bool:
	return _lan.button_pressed and _lan.is_visible_in_tree()


func close_panels() -> void:
	_host.button_pressed = false
	_lan.button_pressed = false


func show_lobby(url: String) -> void:
	_lobby.text = url


## Call this when a lobby has filled in the name.
func show_name() -> void:
	if _name.text.strip_edges() != client.player_name:
		_name.text = client.player_name


## Call this after leaving a match, for which the client emits no signal.
func reset() -> void:
	_open("")


func _open(status: String, color: Color = Color.WHITE) -> void:
	var idle: bool = client.get_state() == NetClient.State.DISCONNECTED
	_status.text = status
	_status.visible = not status.is_empty()
	_status.modulate = color
	_progress.hide()
	(%Start as Control).visible = idle
	_host.visible = client.hosting.is_available() and (idle or _is_hosting())
	_lan.visible = idle
	_resume.visible = is_playing()
	_team.visible = is_playing() and client.match_state.team_count > 1
	_game_keys.text = _describe_game_keys()
	_game_keys.visible = not _game_keys.text.is_empty()
	_leave.visible = not idle
	_leave.text = "Leave the match" if is_playing() else "Leave the queue" if client.queue_place > 0 else "Cancel"
	if _is_hosting() and is_playing():
		_leave.text = "Stop hosting"
	show()
	# A player who was just disconnected may still be pressing keys, and Space must not cancel the reconnect.
	if idle or is_playing():
		_first_button().grab_focus()


func _is_hosting() -> bool:
	return client.hosting.get_state() != NetHosting.State.STOPPED


# The keys of the buttons and axes that the game declares, and of the voice channels, once their actions are added.
func _describe_game_keys() -> String:
	var entries := PackedStringArray()
	for action: StringName in client.declaration.get_actions().filter(InputMap.has_action):
		entries.append("%s: %s" % [Actions.describe(action), action.trim_prefix("salient_").capitalize()])
	for channel: StringName in voice.get_channels():
		entries.append("%s: Talk, %s" % [voice.get_channel_key(channel), channel])
	return "  ·  ".join(entries)


# The square spreads the slider's travel evenly over what is heard.
func _set_volume(value: float) -> void:
	effects.volume = value * value


func _list_teams() -> void:
	var list: PopupMenu = _team.get_popup()
	list.clear()
	for team: int in range(1, client.match_state.team_count + 1):
		list.add_item(team_name(team), team)
		list.set_item_disabled(-1, team == client.local_player.team)


func _request_team(team: int) -> void:
	client.request_team(team)
	hide()


func _first_button() -> Button:
	if is_playing():
		return _resume
	return _local if _local.is_visible_in_tree() and client.server_address.is_empty() else _join


func _tell_client() -> void:
	client.player_name = _name.text.strip_edges()
	client.password = _password.text


func _request_local_match() -> void:
	_bots.apply()
	client.bots = roundi(_bots.value)
	_tell_client()
	local_match_requested.emit.callv(LOCAL_MATCHES[_mode.text])


func _request_join() -> void:
	if _server.text.strip_edges().is_empty():
		_open("Type the server's address, as HOST or HOST:PORT.", FAILURE_COLOR)
		_server.grab_focus()
		return
	_tell_client()
	join_requested.emit(_server.text)


func _request_browse() -> void:
	if _lobby.text.strip_edges().is_empty():
		_open("Type the lobby's URL, as http://HOST:PORT or https://HOST.", FAILURE_COLOR)
		_lobby.grab_focus()
		return
	_tell_client()
	browse_requested.emit(_lobby.text)


func _request_watch() -> void:
	_tell_client()
	if not _replay.text.strip_edges().is_empty():
		watch_requested.emit(_replay.text, _watch_password.text)
		return
	var dialog := FileDialog.new()
	dialog.file_mode = FileDialog.FILE_MODE_OPEN_FILE
	dialog.access = FileDialog.ACCESS_FILESYSTEM
	dialog.use_native_dialog = true
	dialog.add_filter("*.srep", "Replays")
	dialog.file_selected.connect(func(path: String) -> void: watch_requested.emit(path, ""))
	dialog.canceled.connect(dialog.queue_free)
	add_child(dialog)
	dialog.popup_centered_ratio()


func _copy_identity() -> void:
	var identity: String = client.get_identity()
	if identity.is_empty():
		_open("Your ID cannot be read. Join a server to see why.", FAILURE_COLOR)
		return
	DisplayServer.clipboard_set(identity)
	_open("Copied: %s" % identity)


func _on_download_progressed(received_bytes: int, total_bytes: int) -> void:
	_progress.max_value = total_bytes
	_progress.value = received_bytes
	_progress.show()


func _on_failure() -> void:
	_open(client.get_status(), FAILURE_COLOR)
