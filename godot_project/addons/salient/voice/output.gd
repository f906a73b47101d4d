extends Node
## Plays a voice's streams: the first half in the world, and the rest on the radio's bus. They play through the whole
## match, mostly silence, so that no first word waits for a player node to start.

const _Channels := preload("channels.gd")
const Mixer := preload("../effects/mixer.gd")
const Stream := preload("stream.gd")

## A voice is at its full volume within this share of its range, and silent at the end of it.
const FULL_VOLUME_SHARE: float = 0.2
const RADIO_CUTOFF_HZ: float = 250.0

var _settings: NetVoice
var _in_world: Array[AudioStreamPlayer3D] = []
var _on_radio: Array[AudioStreamPlayer] = []
var _is_playing: bool = false
var _has_played: bool = false


func _init(settings: NetVoice, voice_number: int) -> void:
	name = "Output"
	_settings = settings
	_ensure_bus(settings.proximity_bus)
	if _ensure_bus(settings.radio_bus):
		var filter := AudioEffectHighPassFilter.new()
		filter.cutoff_hz = RADIO_CUTOFF_HZ
		AudioServer.add_bus_effect(AudioServer.get_bus_index(settings.radio_bus), filter)
	for i: int in SalientVoice.STREAMS_OF_A_KIND:
		var near := AudioStreamPlayer3D.new()
		near.stream = Stream.new(voice_number, i)
		near.bus = settings.proximity_bus
		near.attenuation_filter_db = -12.0
		near.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		add_child(near)
		_in_world.append(near)
		var radio := AudioStreamPlayer.new()
		radio.stream = Stream.new(voice_number, SalientVoice.STREAMS_OF_A_KIND + i)
		radio.bus = settings.radio_bus
		add_child(radio)
		_on_radio.append(radio)


func _exit_tree() -> void:
	_set_playing(false)
	if _has_played:
		Mixer.await_mix()


## Takes the speaker and the channel of each stream. The client may be null.
func update(client: NetClient, channels: _Channels, ids: PackedInt64Array, channel_ids: PackedInt32Array) -> void:
	# What was said just before the connection ended still plays out.
	_set_playing(channels.state != SalientVoice.STATE_OFF or ids.count(0) < ids.size())
	if not _is_playing:
		return
	var volume_db: float = linear_to_db(clampf(_settings.volume, 0.0001, 2.0))
	var camera: Camera3D = get_viewport().get_camera_3d()
	for i: int in _in_world.size():
		_on_radio[i].volume_db = volume_db
		var near: AudioStreamPlayer3D = _in_world[i]
		near.volume_db = volume_db
		near.max_db = volume_db
		var speaker: NetPlayer = client.get_player(ids[i]) if client != null else null
		if speaker != null and speaker.in_view:
			near.global_position = speaker.eye_position
			near.max_distance = channels.range_of(channel_ids[i], speaker.is_enemy(client.local_player))
			near.unit_size = maxf(FULL_VOLUME_SHARE * channels.range_of(channel_ids[i], false), 1.0)
		elif ids[i] == 0 and camera != null:
			# The next speaker is then heard even before they are placed.
			near.global_position = camera.global_position


func _set_playing(is_playing: bool) -> void:
	if is_playing == _is_playing:
		return
	_is_playing = is_playing
	_has_played = true
	for i: int in _in_world.size():
		_in_world[i].playing = is_playing
		_on_radio[i].playing = is_playing


# Returns whether it made the bus.
static func _ensure_bus(bus: StringName) -> bool:
	if AudioServer.get_bus_index(bus) >= 0:
		return false
	AudioServer.add_bus()
	AudioServer.set_bus_name(AudioServer.bus_count - 1, bus)
	return true
