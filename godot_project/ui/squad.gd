extends "res://ui/view.gd"
## Shows the player's squad. The squad key opens a list of the team's squads to join.

const MAX_LISTED: int = 12
const CHOICES_IN_A_COLUMN: int = 12
const FONT_SIZE: int = 15

@onready var _members: Control = $Plate/Members
@onready var _plate: Control = $Plate
@onready var _picker: Control = $Picker
@onready var _choices: GridContainer = %Choices


func _ready() -> void:
	client.match_changed.connect(_refresh)
	client.player_joined.connect(_refresh.unbind(2))
	client.connected_to_server.connect(_picker.hide)
	client.connected_to_server.connect(_refresh)


func _process(_delta: float) -> void:
	# Hidden while the net graph, which uses the same corner, is shown.
	_plate.visible = not client.debug_net_graph
	_plate.reset_size()


# This runs before the menu and the chat, which also use Esc and Enter.
func _input(event: InputEvent) -> void:
	if not _picker.is_visible_in_tree():
		return
	var focused := get_viewport().gui_get_focus_owner() as Button
	if event.is_action_pressed(&"demo_squads") or event.is_action_pressed(&"demo_menu"):
		_picker.hide()
	elif event.is_action_pressed(&"ui_accept") and focused != null:
		focused.pressed.emit()
	else:
		return
	get_viewport().set_input_as_handled()


func _unhandled_input(event: InputEvent) -> void:
	if is_visible_in_tree() and event.is_action_pressed(&"demo_squads"):
		_picker.show()
		(_choices.get_child(client.match_state.get_squad_of(client.local_player) - 1) as Button).grab_focus()
		get_viewport().set_input_as_handled()


func _refresh() -> void:
	var own: int = client.match_state.get_squad_of(client.local_player)
	visible = own > 0 and not is_over()
	trim(_members, 0)
	add_label(_members, "Squad %d   [N]" % own, SQUAD_COLOR)
	var ids: PackedInt64Array = own_squad()
	for id: int in ids.slice(0, MAX_LISTED):
		var line: Label = add_label(_members, name_of(id) + ("  (leader)" if id == ids[0] else ""), Color.GOLD if id == client.local_player.id else Color.WHITE)
		line.add_theme_font_size_override(&"font_size", FONT_SIZE)

	var squads: Array[PackedInt64Array] = client.match_state.get_squads(client.local_player.team)
	_choices.columns = ceili((squads.size() + 1.0) / CHOICES_IN_A_COLUMN)
	while _choices.get_child_count() <= squads.size():
		var added := Button.new()
		added.custom_minimum_size.x = 300.0
		added.clip_text = true
		added.alignment = HORIZONTAL_ALIGNMENT_LEFT
		added.pressed.connect(_join.bind(_choices.get_child_count() + 1))
		_choices.add_child(added)
	for button: Button in _choices.get_children():
		var i: int = button.get_index()
		button.visible = i <= squads.size()
		button.self_modulate = SQUAD_COLOR if i + 1 == own else Color.WHITE
		button.text = "Squad %d  ·  %s" % [i + 1, _describe(squads[i])] if i < squads.size() else "A new squad"


func _describe(ids: PackedInt64Array) -> String:
	if ids.size() < 2:
		return "empty" if ids.is_empty() else name_of(ids[0])
	return "%s and %d more" % [name_of(ids[0]), ids.size() - 1]


func _join(number: int) -> void:
	_picker.hide()
	if number != client.match_state.get_squad_of(client.local_player):
		client.join_squad(number)
