extends ScrollContainer
## A row for each other player in a NetVoicePanel, with their volume and mute. Those who spoke last are at the top.

const MAX_HEIGHT: float = 150.0
const NAME_WIDTH: float = 170.0
const SPEAKING_COLOR := Color(0.55, 1.0, 0.5)

var _voice: NetVoice
var _list := VBoxContainer.new()
var _ids: Array[int] = []
var _labels: Dictionary[int, Label] = {}
var _spoke_msec: Dictionary[int, int] = {}


func _init(voice: NetVoice) -> void:
	_voice = voice
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	follow_focus = true
	_list.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_list)
	voice.speaking_started.connect(_on_speaking_started)
	# The order changes only when the panel opens, so that no row moves from under the pointer.
	visibility_changed.connect(_clear)


func update() -> void:
	var client: NetClient = _voice._client
	var ids: Array[int] = []
	if is_instance_valid(client):
		for player: NetPlayer in client.get_players():
			if player.id != client.local_player.id:
				ids.append(player.id)
	if ids != _ids:
		_match_rows(client, ids)
	for id: int in _labels:
		_labels[id].modulate = SPEAKING_COLOR if _voice.is_speaking(id) else Color.WHITE
	custom_minimum_size.y = minf(_list.get_combined_minimum_size().y, MAX_HEIGHT)


func _match_rows(client: NetClient, ids: Array[int]) -> void:
	_ids = ids.duplicate()
	for id: int in _labels.keys():
		if id not in ids or _labels[id].text != client.get_player(id).player_name:
			_labels[id].get_parent().queue_free()
			_labels.erase(id)
	ids.sort_custom(func(a: int, b: int) -> bool: return [_spoke_msec.get(a, 0), b] > [_spoke_msec.get(b, 0), a])
	for id: int in ids:
		if not _labels.has(id):
			_add_row(client.get_player(id))


func _add_row(player: NetPlayer) -> void:
	var id: int = player.id
	var label := Label.new()
	label.text = player.player_name
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.custom_minimum_size.x = NAME_WIDTH
	_labels[id] = label
	var slider := HSlider.new()
	slider.max_value = 2.0
	slider.step = 0.05
	slider.value = _voice.get_player_volume(id)
	slider.scrollable = false
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.value_changed.connect(func(volume: float) -> void: _voice.set_player_volume(id, volume))
	var mute := CheckButton.new()
	mute.text = "Mute"
	mute.button_pressed = _voice.is_player_muted(id)
	mute.toggled.connect(func(muted: bool) -> void: _voice.set_player_muted(id, muted))
	var row := HBoxContainer.new()
	for control: Control in [label, slider, mute]:
		row.add_child(control)
	_list.add_child(row)


func _clear() -> void:
	for row: Node in _list.get_children():
		row.queue_free()
	_labels = {}
	_ids = []


func _on_speaking_started(player_id: int, _channel: StringName) -> void:
	_spoke_msec[player_id] = Time.get_ticks_msec()
