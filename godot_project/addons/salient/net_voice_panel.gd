@icon("client/icon.svg")
class_name NetVoicePanel
extends VBoxContainer
## The player's settings for a [NetVoice], for a menu: the microphone with a level meter, how to talk, the keys, and
## each other player's volume and mute. It takes the project's theme.

const _Players := preload("voice/player_rows.gd")

const _LABEL_WIDTH: float = 120.0
const _METER_FLOOR_DB: float = -70.0
const _METER_CEILING_DB: float = -10.0
const _METER_FALL_DB_PER_S: float = 60.0
const _PROBLEM_COLOR := Color(1.0, 0.6, 0.5)

## The voice to set. If empty, it is the first in the tree. It is read once, when the node is ready.
@export var voice: NetVoice

var _devices: OptionButton
var _mode: OptionButton
var _meter: ProgressBar
var _problem: Label
var _keys: Label
var _players: _Players
## The slider or the switch of each of the voice's properties that has one.
var _controls: Dictionary[StringName, Control] = {}


func _ready() -> void:
	if voice == null:
		voice = get_tree().root.find_children("*", "NetVoice", true, false).pop_front()
	if voice == null:
		push_error("NetVoicePanel: there is no NetVoice for %s; add one, or set its Voice" % get_path())
		set_process(false)
		return
	_build()
	visibility_changed.connect(_refresh)
	voice.channels_changed.connect(_describe_keys)
	voice.talking_failed.connect(_show_problem)
	_refresh()


func _exit_tree() -> void:
	if is_instance_valid(voice):
		voice.testing_microphone = false


func _process(delta: float) -> void:
	if is_visible_in_tree() and is_instance_valid(voice):
		_meter.value = maxf(voice.get_input_level_db(), _meter.value - _METER_FALL_DB_PER_S * delta)
		_meter.modulate = Color.GREEN if _meter.value >= voice.activation_threshold_db else Color.WHITE
		_mode.select(voice.mode)
		for property: StringName in _controls:
			var control: Control = _controls[property]
			control.call(&"set_value_no_signal" if control is Range else &"set_pressed_no_signal", voice.get(property))
		_players.update()


func _build() -> void:
	_devices = OptionButton.new()
	_devices.fit_to_longest_item = false
	_devices.clip_text = true
	_devices.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_devices.item_selected.connect(func(index: int) -> void: voice.input_device = _devices.get_item_text(index))
	_add_row("Microphone", [_devices, _new_switch(&"testing_microphone", "Test")])
	_meter = ProgressBar.new()
	_meter.min_value = _METER_FLOOR_DB
	_meter.max_value = _METER_CEILING_DB
	_meter.value = _METER_FLOOR_DB
	_meter.show_percentage = false
	_meter.custom_minimum_size.y = 10.0
	_add_row("Level", [_meter])
	_add_row("Threshold", [_new_slider(&"activation_threshold_db", _METER_FLOOR_DB, _METER_CEILING_DB, 1.0)])
	_mode = OptionButton.new()
	_mode.add_item("Push to talk", NetVoice.Mode.PUSH_TO_TALK)
	_mode.add_item("Voice activation", NetVoice.Mode.VOICE_ACTIVATION)
	_mode.item_selected.connect(_set_mode)
	_add_row("Talking", [_mode, _new_switch(&"keep_microphone_open", "Keep open")])
	var switches := HFlowContainer.new()
	switches.add_child(_new_switch(&"echo_cancelling", "Echo"))
	switches.add_child(_new_switch(&"noise_suppression", "Noise"))
	switches.add_child(_new_switch(&"gain_control", "Loudness"))
	_add_row("Correct", [switches])
	_add_row("Voices", [_new_slider(&"volume", 0.0, 2.0, 0.05)])
	_keys = Label.new()
	_problem = Label.new()
	_problem.modulate = _PROBLEM_COLOR
	for label: Label in [_problem, _keys]:
		label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		add_child(label, false, INTERNAL_MODE_BACK)
	_players = _Players.new(voice)
	add_child(_players, false, INTERNAL_MODE_BACK)


# The first control takes the room that is left.
func _add_row(title: String, controls: Array[Control]) -> void:
	var row := HBoxContainer.new()
	var label := Label.new()
	label.text = title
	label.custom_minimum_size.x = _LABEL_WIDTH
	row.add_child(label)
	controls[0].size_flags_horizontal = SIZE_EXPAND_FILL
	for control: Control in controls:
		control.size_flags_vertical = SIZE_SHRINK_CENTER
		row.add_child(control)
	add_child(row, false, INTERNAL_MODE_BACK)


func _new_switch(property: StringName, title: String) -> Control:
	var switch := CheckButton.new()
	switch.text = title
	switch.toggled.connect(func(is_on: bool) -> void: voice.set(property, is_on))
	_controls[property] = switch
	return switch


func _new_slider(property: StringName, least: float, most: float, step: float) -> Control:
	var slider := HSlider.new()
	slider.min_value = least
	slider.max_value = most
	slider.step = step
	slider.value_changed.connect(func(value: float) -> void: voice.set(property, value))
	_controls[property] = slider
	return slider


func _refresh() -> void:
	if not is_instance_valid(voice):
		return
	if not is_visible_in_tree():
		voice.testing_microphone = false
		return
	var devices: PackedStringArray = voice.get_input_devices()
	_devices.clear()
	for device: String in devices:
		_devices.add_item(device)
	_devices.select(maxi(devices.find(voice.input_device), 0))
	_show_problem(voice.get_microphone_problem())
	_describe_keys()


func _set_mode(mode: NetVoice.Mode) -> void:
	voice.mode = mode
	voice.microphone_on = mode == NetVoice.Mode.VOICE_ACTIVATION
	_describe_keys()


func _show_problem(text: String) -> void:
	_problem.text = text
	_problem.visible = not text.is_empty()


func _describe_keys() -> void:
	var entries := PackedStringArray()
	for channel: StringName in voice.get_channels():
		var toggles: bool = voice.mode == NetVoice.Mode.VOICE_ACTIVATION and channel == voice.activation_channel
		if voice.get_channel_key(channel):
			entries.append("%s: %s%s" % [voice.get_channel_key(channel), channel.capitalize(), " on or off" if toggles else ""])
	_keys.text = "  ·  ".join(entries)
	_keys.visible = not entries.is_empty()
