extends "res://ui/view.gd"
## The running votes with their keys, the offer to forgive a teammate, and the server's warnings.

const VoteKeys := preload("res://addons/salient/client/vote_keys.gd")

const REFRESH_SECONDS: float = 0.2
const WARNING_MSEC: int = 8000
const KEY_COLOR := Color(1.0, 0.9, 0.55)
const FAINT := Color(1.0, 1.0, 1.0, 0.7)

var _wait: float = 0.0
var _warning_until: int = 0

@onready var _plates: Control = %Plates
@onready var _warning: Label = %Warning


func _ready() -> void:
	client.moderation.warned.connect(_on_warned)


func _process(delta: float) -> void:
	_warning.visible = Time.get_ticks_msec() < _warning_until
	_wait -= delta
	if _wait > 0.0:
		return
	_wait = REFRESH_SECONDS
	trim(_plates, 0)
	for vote: NetVote in client.moderation.votes:
		_show_vote(vote)
	if client.moderation.team_killer_id != 0:
		var row: Control = add_row(_plates)
		add_label(row, "[%s]" % Actions.describe(&"salient_forgive"), KEY_COLOR)
		_add_text(row, "Forgive " + name_of(client.moderation.team_killer_id))


func _show_vote(vote: NetVote) -> void:
	var lines := VBoxContainer.new()
	lines.mouse_filter = MOUSE_FILTER_IGNORE
	lines.size_flags_horizontal = SIZE_EXPAND_FILL
	lines.add_theme_constant_override(&"separation", 2)
	add_row(_plates).add_child(lines)
	_add_text(lines, vote.describe()).add_theme_font_size_override(&"font_size", 20)
	if vote.caller_id != 0:
		_add_text(lines, "Called by " + name_of(vote.caller_id), FAINT)
	for option: int in vote.options.size():
		var row := HBoxContainer.new()
		row.mouse_filter = MOUSE_FILTER_IGNORE
		lines.add_child(row)
		if vote == client.moderation.get_open_vote():
			add_label(row, "[%s]" % Actions.describe(VoteKeys.action_of(option)), KEY_COLOR)
		var color: Color = SQUAD_COLOR if option == vote.choice else Color.WHITE
		_add_text(row, vote.options[option].capitalize(), color)
		add_label(row, str(vote.counts[option]), color)
	add_label(lines, "Needs %d  ·  %s" % [vote.needed, minutes(ceili(vote.seconds_left))], FAINT)


# Adds a label that wraps within the plate.
func _add_text(parent: Control, text: String, color: Color = Color.WHITE) -> Label:
	var label: Label = add_label(parent, text, color)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	label.custom_minimum_size.x = 180.0
	return label


func _on_warned(text: String) -> void:
	_warning.text = text
	_warning_until = Time.get_ticks_msec() + WARNING_MSEC
