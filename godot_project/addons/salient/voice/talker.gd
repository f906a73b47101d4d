## Decides in each frame whether the microphone is open, and on which channel it sends.

const _Channels := preload("channels.gd")
const _Microphone := preload("microphone.gd")

## People let go of the key just before the end of their last word, and the microphone's sound comes a little late.
const RELEASE_MSEC: int = 200

var microphone: _Microphone
## The channel of NetVoice.start_talking, or nothing.
var scripted: StringName = &""

var _settings: NetVoice
var _voice: SalientVoice
var _last_key: StringName = &""
var _pushed: StringName = &""
var _pushed_until_msec: int = 0
var _last_problem: String = ""


func _init(settings: NetVoice, voice: SalientVoice) -> void:
	_settings = settings
	_voice = voice
	microphone = _Microphone.new(voice)


## Takes the channel whose key is down. Returns why the player cannot talk, in the first frame in which that is so.
func update(key: StringName, channels: _Channels) -> String:
	var is_activated: bool = _settings.mode == NetVoice.Mode.VOICE_ACTIVATION
	var toggles: bool = is_activated and key == _settings.activation_channel
	if toggles and key != _last_key:
		# Outside a match nothing would show that it is on, and the microphone would open as the next one begins.
		_settings.microphone_on = not _settings.microphone_on and channels.state != SalientVoice.STATE_OFF
	_last_key = key
	_push(scripted if scripted or toggles else key)

	var channel: StringName = _pushed
	var trigger := SalientVoice.TRIGGER_ALWAYS
	if not channel and is_activated and _settings.microphone_on:
		channel = _settings.activation_channel
		trigger = SalientVoice.TRIGGER_ON_SPEECH
	var problem: String = channels.problem_with(channel) if channel else ""
	var sends: bool = channel and not problem
	_voice.set_sending(
		trigger if sends else SalientVoice.TRIGGER_NEVER, channels.id_of(channel) if sends else 0,
		_settings.echo_cancelling, _settings.noise_suppression, _settings.gain_control,
		_settings.input_gain_db, _settings.activation_threshold_db,
	)
	var is_kept_open: bool = _settings.keep_microphone_open and channels.state != SalientVoice.STATE_OFF
	var is_pause: bool = not _pushed and _settings.get_input_level_db() < _Microphone.PAUSE_DB
	microphone.update(sends or is_kept_open or _settings.testing_microphone, _settings.input_device, is_pause)
	if not problem and (sends or _settings.testing_microphone):
		problem = microphone.problem

	var is_new: bool = problem != _last_problem
	_last_problem = problem
	return problem if is_new else ""


func _push(channel: StringName) -> void:
	if channel:
		_pushed = channel
		_pushed_until_msec = Time.get_ticks_msec() + RELEASE_MSEC
	elif Time.get_ticks_msec() >= _pushed_until_msec:
		_pushed = &""
