@tool
extends Node
## Opens and closes the microphone. While it is open, a thread hands its sound to the library, with what the game plays
## as the echo canceller's reference. Godot keeps less than 100 ms of the microphone, which a slow frame would overrun.

const POLL_USEC: int = 1500
const RETRY_MSEC: int = 2000
## A microphone that gives no samples for this long, not even silent ones, has been unplugged or refused.
const DEAD_MSEC: int = 3000
const CAPTURE_S: float = 0.25
const BUS: StringName = &"Salient Microphone"
## Through a bus, the microphone is read by the loudspeakers' clock, and the 50 ms that Godot keeps in hand run out as
## the two drift apart. So it is opened again this often, in a pause.
const REOPEN_MSEC: int = 45000
const PAUSE_DB: float = -55.0

## Godot 4.4 and 4.5 give the microphone's sound only through a bus.
static var reads_bus: bool = not AudioServer.has_method(&"get_input_frames")

## Why it is not open though it is wanted, or nothing.
var problem: String = ""

var _voice: SalientVoice
var _thread: Thread
var _is_reading: bool = false
var _device: String = ""
var _opened_msec: int = 0
var _heard_msec: int = 0
var _retry_msec: int = 0
var _played: AudioEffectCapture
var _played_gain: float = 1.0
## These two are null unless reads_bus.
var _player: AudioStreamPlayer
var _heard: AudioEffectCapture


static func is_enabled() -> bool:
	return ProjectSettings.get_setting_with_override(&"audio/driver/enable_input")


static func find_problem() -> String:
	if not is_enabled():
		return "This game has the microphone turned off (audio/driver/enable_input). You can still listen."
	# The list always has "Default", which with no microphone may be the sound of the loudspeakers.
	if AudioServer.get_input_device_list().size() < 2:
		return "No microphone was found. You can still listen."
	return ""


func _init(voice: SalientVoice) -> void:
	name = "Microphone"
	_voice = voice


func _exit_tree() -> void:
	_close()
	_remove_from_master()
	if _heard != null and AudioServer.get_bus_index(BUS) >= 0:
		AudioServer.remove_bus(AudioServer.get_bus_index(BUS))


func is_open() -> bool:
	return _thread != null


func update(is_wanted: bool, device: String, is_pause: bool) -> void:
	var now: int = Time.get_ticks_msec()
	var is_stale: bool = reads_bus and is_pause and now - _opened_msec > REOPEN_MSEC
	if not is_wanted or device != _device:
		_close()
		_device = device
		_retry_msec = 0
		problem = ""
	elif is_open() and now - _heard_msec > DEAD_MSEC:
		_close()
		problem = "The microphone gives no sound. Is it plugged in, and may this game use it?"
		_retry_msec = now + RETRY_MSEC
	elif is_stale:
		_close()
	if is_wanted and not is_open() and now >= _retry_msec:
		problem = _open()
		_retry_msec = now + RETRY_MSEC if problem else 0
	# A bus's effects come before its volume.
	_played_gain = 0.0 if AudioServer.is_bus_mute(0) else db_to_linear(AudioServer.get_bus_volume_db(0))


func _open() -> String:
	var failure: String = find_problem()
	if failure:
		return failure
	AudioServer.input_device = _device if _device in AudioServer.get_input_device_list() else "Default"
	if not _start_device():
		return "The microphone could not be opened. Is another program using it?"
	var mix_rate: int = roundi(AudioServer.get_mix_rate())
	failure = _voice.open_microphone(mix_rate if reads_bus else roundi(AudioServer.get_input_mix_rate()), mix_rate)
	if failure:
		_stop_device()
		return "The microphone cannot be used: %s." % failure
	_listen_to_master()
	_opened_msec = Time.get_ticks_msec()
	_heard_msec = _opened_msec
	_is_reading = true
	_thread = Thread.new()
	_thread.start(_read, Thread.PRIORITY_HIGH)
	return ""


func _close() -> void:
	if not is_open():
		return
	_is_reading = false
	_thread.wait_to_finish()
	_thread = null
	_stop_device()
	_voice.close_microphone()


func _start_device() -> bool:
	if reads_bus:
		_start_bus()
		return _player.playing
	if AudioServer.call(&"set_input_device_active", true) == OK:
		return true
	# Godot counts the device as active even so, and would not try it again.
	_stop_device()
	return false


func _stop_device() -> void:
	if reads_bus:
		_player.stop()
	else:
		AudioServer.call(&"set_input_device_active", false)


func _start_bus() -> void:
	if _player == null:
		_heard = _new_capture()
		var index: int = AudioServer.bus_count
		AudioServer.add_bus()
		AudioServer.set_bus_name(index, BUS)
		AudioServer.set_bus_mute(index, true)
		AudioServer.add_bus_effect(index, _heard)
		_player = AudioStreamPlayer.new()
		_player.stream = AudioStreamMicrophone.new()
		_player.bus = BUS
		add_child(_player)
	_heard.clear_buffer()
	_player.play()


# Adding an effect resets the bus's others, so the capture is left in place for as long as it is the last.
func _listen_to_master() -> void:
	var count: int = AudioServer.get_bus_effect_count(0)
	if count == 0 or AudioServer.get_bus_effect(0, count - 1) != _played:
		_remove_from_master()
		_played = _new_capture()
		AudioServer.add_bus_effect(0, _played)
	_played.clear_buffer()


func _remove_from_master() -> void:
	for i: int in AudioServer.get_bus_effect_count(0):
		if AudioServer.get_bus_effect(0, i) == _played:
			AudioServer.remove_bus_effect(0, i)
			return


static func _new_capture() -> AudioEffectCapture:
	var capture := AudioEffectCapture.new()
	capture.resource_name = "Salient Voice"
	capture.buffer_length = CAPTURE_S
	return capture


func _read() -> void:
	while _is_reading:
		var heard: PackedVector2Array = _read_device()
		if heard.is_empty():
			OS.delay_usec(POLL_USEC)
			continue
		_heard_msec = Time.get_ticks_msec()
		_voice.write_microphone(heard, _played.get_buffer(_played.get_frames_available()), _played_gain)


# The methods are called by name, as older engines do not have them.
func _read_device() -> PackedVector2Array:
	if reads_bus:
		return _heard.get_buffer(_heard.get_frames_available())
	var count: int = AudioServer.call(&"get_input_frames_available")
	return AudioServer.call(&"get_input_frames", count) if count > 0 else PackedVector2Array()
