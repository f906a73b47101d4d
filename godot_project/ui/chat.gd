extends "res://ui/view.gd"
## Chat with everyone, the team or the squad. Lines fade, and come back while the player types.

enum Channel { ALL, TEAM, SQUAD }

const CHANNEL_NAMES: Array[String] = ["All", "Team", "Squad"]
const CHANNEL_ACTIONS: Array[StringName] = [&"demo_chat", &"demo_team_chat", &"demo_squad_chat"]
const MAX_BYTES: int = 256
const MAX_ROWS: int = 8
const ROW_MSEC: int = 12000
const NOTICE := Color(1.0, 0.9, 0.55)

var _to: Channel = Channel.ALL
var _refused: String = ""

@onready var _lines: Control = %Lines
@onready var _entry: Control = %Entry
@onready var _channel: Label = %Channel
@onready var _field: LineEdit = %Field
@onready var _problem: Label = %Problem


func _ready() -> void:
	_field.text_submitted.connect(_send)
	_field.text_changed.connect(func(text: String) -> void: _problem.visible = _problem.visible and text == _refused)
	_field.focus_exited.connect(_close)
	client.chat_received.connect(_on_chat_received)
	client.squad_chat_received.connect(_on_squad_chat_received)
	client.request_refused.connect(func(request: String, reason: String) -> void: _add_row("", NOTICE, "Not that %s: %s" % [request, reason], NOTICE))
	client.messages_missed.connect(func(count: int) -> void: _add_row("", NOTICE, "%d messages were missed" % count, NOTICE))


func _process(_delta: float) -> void:
	for row: Control in _lines.get_children():
		var until: int = row.get_meta(&"until")
		row.visible = _entry.visible or Time.get_ticks_msec() < until


func _input(event: InputEvent) -> void:
	if not is_visible_in_tree():
		return
	if _entry.visible:
		if event.is_action_pressed(&"demo_menu"):
			_field.clear()
			_close()
		elif event.is_action_pressed(&"ui_focus_next"):
			_open((_to + 1) % _count_channels())
		else:
			return
	else:
		var channel: int = CHANNEL_ACTIONS.find_custom(func(action: StringName) -> bool: return event.is_action_pressed(action))
		if channel < 0:
			return
		_open(mini(channel, _count_channels() - 1))
	get_viewport().set_input_as_handled()


# A free-for-all has no teams, and not every mode has squads.
func _count_channels() -> int:
	if client.match_state.is_free_for_all():
		return 1
	return 2 if own_squad().is_empty() else 3


func _open(channel: int) -> void:
	_to = channel as Channel
	_channel.text = CHANNEL_NAMES[channel]
	_channel.self_modulate = [Color.WHITE, color_of(client.local_player.id), SQUAD_COLOR][channel]
	_entry.show()
	_field.grab_focus()
	_field.edit()


func _close() -> void:
	_entry.hide()
	_problem.hide()


# Sends a line. If it is refused, it stays in the text field.
func _send(typed: String) -> void:
	var text: String = typed.strip_edges()
	var excess: int = text.to_utf8_buffer().size() - MAX_BYTES
	if excess > 0:
		_refuse("That is %d bytes too long." % excess)
		return
	match OK if text.is_empty() else client.send_squad_chat(text) if _to == Channel.SQUAD else client.send_chat(text, _to == Channel.TEAM):
		OK:
			_field.clear()
			_close()
		ERR_BUSY:
			_refuse("Too fast. Wait a second, and press Enter again.")
		_:
			_refuse("That line cannot be sent.")


func _refuse(reason: String) -> void:
	_refused = _field.text
	_problem.text = reason
	_problem.show()


func _on_chat_received(sender_id: int, sender_name: String, text: String, team_only: bool) -> void:
	if sender_id == 0:
		_add_row("", NOTICE, text, NOTICE)
	else:
		_add_row(sender_name, color_of(sender_id), text, color_of(sender_id) if team_only else Color.WHITE, Channel.TEAM if team_only else Channel.ALL)


func _on_squad_chat_received(sender_id: int, sender_name: String, text: String) -> void:
	_add_row(sender_name, color_of(sender_id), text, SQUAD_COLOR, Channel.SQUAD)


func _add_row(sender: String, sender_color: Color, text: String, text_color: Color, channel: Channel = Channel.ALL) -> void:
	var row: Control = add_row(_lines)
	row.get_parent().set_meta(&"until", Time.get_ticks_msec() + ROW_MSEC)
	if channel != Channel.ALL:
		add_label(row, CHANNEL_NAMES[channel], NOTICE).size_flags_vertical = SIZE_SHRINK_BEGIN
	if sender:
		add_label(row, sender + ":", sender_color).size_flags_vertical = SIZE_SHRINK_BEGIN
	var body: Label = add_label(row, text, text_color)
	body.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	body.size_flags_horizontal = SIZE_EXPAND_FILL
	body.custom_minimum_size.x = 200.0
	trim(_lines, MAX_ROWS)
