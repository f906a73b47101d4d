extends Node
## Gives NetEffects the sounds that are the arena's own, and plays them for the library's signals.

const RATE_HZ: int = 22050
## The sound for each event.
const EVENTS: Dictionary[StringName, StringName] = {
	&"jump_pad.launched": &"pad", &"teleporter.teleported": &"teleport", &"pickup.taken": &"pickup",
	&"dash.dashed": &"dash", &"double_jump.jumped_again": &"air_jump",
}

@export var client: NetClient
@export var effects: NetEffects


func _ready() -> void:
	# A game with sound files would assign them under Streams, in the inspector.
	effects.streams[&"shot.railgun"] = _sweep(2400.0, 70.0, 0.7, 0.25)
	effects.streams[&"pad"] = _sweep(110.0, 520.0, 0.45, 0.1)
	effects.streams[&"teleport"] = _sweep(300.0, 2600.0, 0.5, 0.05)
	effects.streams[&"pickup"] = _sweep(660.0, 1320.0, 0.25, 0.0)
	effects.streams[&"dash"] = _sweep(260.0, 90.0, 0.25, 0.8)
	effects.streams[&"air_jump"] = _sweep(220.0, 440.0, 0.15, 0.3)
	for event: StringName in EVENTS:
		var arguments: int = 2 if event == &"pickup.taken" else 1
		client.get_event(event).connect(_play.bind(EVENTS[event]).unbind(arguments))


func _play(sound: StringName) -> void:
	var is_own: bool = client.last_event.player_id == client.local_player.id
	effects.play(sound, Vector3.INF if is_own else client.last_event.position, -4.0)


# Returns a fading tone that glides from one pitch to another, with a share of noise.
static func _sweep(from_hz: float, to_hz: float, seconds: float, noise: float) -> AudioStreamWAV:
	var count: int = roundi(seconds * RATE_HZ)
	var data := PackedByteArray()
	data.resize(2 * count)
	var phase: float = 0.0
	for index: int in count:
		var share: float = float(index) / count
		phase += TAU * from_hz * (to_hz / from_hz) ** share / RATE_HZ
		var loudness: float = minf(share * 50.0, 1.0) * (1.0 - share) ** 2.0
		data.encode_s16(2 * index, roundi(32000.0 * loudness * lerpf(sin(phase), randf_range(-1.0, 1.0), noise)))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE_HZ
	stream.data = data
	return stream
