extends Node
## Plays sounds through a fixed number of voices. When all are busy, a sound takes the voice of the quietest, unless it
## is quieter still.

const SoundBank := preload("sound_bank.gd")

## For each kind of sound: its level in decibels from nearby, and the distance in metres beyond which it gets quieter.
const LEVELS: Dictionary[String, Vector2] = {
	"shot": Vector2(-5.0, 16.0), "launch": Vector2(-5.0, 16.0), "explosion": Vector2(0.0, 16.0),
	"distant_shot": Vector2(-12.0, 60.0), "near_miss": Vector2(-9.0, 2.0), "impact": Vector2(-11.0, 3.0),
	"step": Vector2(-19.0, 2.0), "stroke": Vector2(-18.0, 2.0), "jump": Vector2(-24.0, 2.0), "land": Vector2(-14.0, 2.0),
	"splash": Vector2(-10.0, 4.0), "reload": Vector2(-17.0, 1.5), "reloaded": Vector2(-15.0, 1.5), "draw": Vector2(-21.0, 1.5),
	"swing": Vector2(-15.0, 2.0), "build": Vector2(-13.0, 3.0), "destroyed": Vector2(-7.0, 6.0), "smoke": Vector2(-12.0, 5.0),
	"hit": Vector2(-17.0, 1.0), "kill": Vector2(-15.0, 1.0), "hurt": Vector2(-7.0, 1.0),
	"engine": Vector2(-14.0, 6.0), "tracks": Vector2(-14.0, 6.0),
}
## That of a game's own sound.
const OTHER_LEVEL := Vector2(-10.0, 4.0)
const INAUDIBLE_DB: float = -44.0
## A sound is taken to fade by this much over its length, when voices are compared.
const FADE_DB: float = 45.0
const SOUND_SPEED_MPS: float = 343.0
## A sound from nearer than this is not delayed.
const PROMPT_M: float = 20.0
const MAX_WAITING: int = 128
## The air takes this much of the treble for each metre, up to the next constant.
const AIR_DB_PER_M: float = 0.12
const DULLEST_DB: float = 36.0
const TREBLE_HZ: float = 2500.0
## What a wall between a sound and the listener takes from its level, and from its treble.
const WALL_DB: float = 5.0
const WALL_TREBLE_DB: float = 14.0
## With Godot's default setting, a sound at one side is then 12 dB louder in that ear.
const PANNING: float = 1.5
const MAX_MIX_WAIT_MSEC: int = 250


class _Sound:
	var sound_name: String
	var stream: AudioStream
	var at: Vector3
	## Whether it is the listener's own, and comes from no direction.
	var is_own: bool
	var level_db: float
	var dullness_db: float
	var pitch: float
	var start_s: float
	var length_s: float


## Where the listener is in this frame.
var listener := Vector3.ZERO

var _effects: NetEffects
var _bank := SoundBank.new()
var _voices: Array[AudioStreamPlayer3D] = []
## What each voice last played.
var _playing: Array[_Sound] = []
## The sounds that are still on their way to the listener.
var _waiting: Array[_Sound] = []
var _now_s: float = 0.0
var _has_played: bool = false


func _init(effects: NetEffects) -> void:
	_effects = effects
	add_child(_bank)


func _exit_tree() -> void:
	if not _has_played:
		return
	for voice: AudioStreamPlayer3D in find_children("*", "AudioStreamPlayer3D", false, false):
		voice.stop()
	await_mix()


## Godot lets go of a stopped sound at its next mix. If the game quits before that, it reports the sound as leaked.
static func await_mix() -> void:
	for waited_msec: int in range(1, MAX_MIX_WAIT_MSEC):
		OS.delay_msec(1)
		if AudioServer.get_time_since_last_mix() < waited_msec / 1000.0:
			break
	# That mix may still be under way.
	AudioServer.lock()
	AudioServer.unlock()


func update(delta: float) -> void:
	_now_s += delta
	for i: int in range(_waiting.size() - 1, -1, -1):
		if _waiting[i].start_s <= _now_s:
			var due: _Sound = _waiting.pop_at(i)
			_start(due)


func stop() -> void:
	_waiting.clear()
	_playing.clear()
	for voice: AudioStreamPlayer3D in _voices:
		voice.queue_free()
	_voices.clear()


func is_complete() -> bool:
	return _bank.is_complete()


## Returns the game's stream for a kind and a detail such as a weapon's name, or else for the kind, or else the built-in
## one of some variety.
func find_stream(kind: String, detail: String, variety: String) -> AudioStream:
	for key: StringName in [StringName(kind + "." + detail), StringName(kind)]:
		if _effects.streams.has(key):
			return _effects.streams[key]
	var stream: AudioStream = _bank.pick(kind + "." + variety)
	return stream if stream != null else _bank.pick(kind)


## Returns how loud a kind of sound from a place is at the listener.
func level_at(kind: String, at: Vector3) -> float:
	var level: Vector2 = LEVELS.get(kind, OTHER_LEVEL)
	return level.x + linear_to_db(level.y / maxf(at.distance_to(listener), level.y))


## Plays a sound at a place, or with Vector3.INF as the listener's own.
func play(kind: String, at: Vector3, detail: String = "", variety: String = "", gain_db: float = 0.0, delay_s: float = 0.0) -> void:
	var is_own: bool = not at.is_finite()
	var level_db: float = gain_db + level_at(kind, listener if is_own else at)
	if level_db < INAUDIBLE_DB or _effects.volume <= 0.0:
		return
	var sound := _Sound.new()
	sound.stream = find_stream(kind, detail, variety)
	if sound.stream == null:
		return
	sound.sound_name = kind + "." + detail if detail else kind
	sound.at = listener if is_own else at
	sound.is_own = is_own
	sound.level_db = level_db
	sound.pitch = randf_range(0.95, 1.05)
	sound.length_s = maxf(sound.stream.get_length(), 0.05)
	var distance: float = sound.at.distance_to(listener)
	sound.dullness_db = distance * AIR_DB_PER_M
	sound.start_s = _now_s + delay_s + (distance / SOUND_SPEED_MPS if distance > PROMPT_M else 0.0)
	if sound.start_s <= _now_s:
		_start(sound)
	elif _waiting.size() < MAX_WAITING:
		_waiting.append(sound)


## Returns a new voice, whose level and treble are left to tune.
func add_voice() -> AudioStreamPlayer3D:
	var voice := AudioStreamPlayer3D.new()
	voice.attenuation_model = AudioStreamPlayer3D.ATTENUATION_DISABLED
	voice.attenuation_filter_cutoff_hz = TREBLE_HZ
	voice.top_level = true
	add_child(voice)
	_has_played = true
	return voice


func tune(voice: AudioStreamPlayer3D, at: Vector3, is_own: bool, level_db: float, dullness_db: float) -> void:
	voice.position = at
	voice.bus = _effects.bus
	voice.panning_strength = 0.0 if is_own else PANNING
	voice.volume_db = level_db + linear_to_db(maxf(_effects.volume, 0.0001))
	voice.attenuation_filter_db = -minf(dullness_db, DULLEST_DB)


func _start(sound: _Sound) -> void:
	var index: int = _find_voice(sound.level_db)
	if index < 0:
		return
	if not sound.is_own and _is_behind_wall(sound.at):
		sound.level_db -= WALL_DB
		sound.dullness_db += WALL_TREBLE_DB
	_playing[index] = sound
	var voice: AudioStreamPlayer3D = _voices[index]
	tune(voice, sound.at, sound.is_own, sound.level_db, sound.dullness_db)
	voice.stream = sound.stream
	voice.pitch_scale = sound.pitch
	voice.play()
	_effects.sound_played.emit(StringName(sound.sound_name), sound.at)


# Returns the index of a voice for a sound of some level, or -1.
func _find_voice(level_db: float) -> int:
	var quietest: int = -1
	for i: int in mini(_voices.size(), _effects.max_voices):
		if not _voices[i].playing:
			return i
		var sound: _Sound = _playing[i]
		var now_db: float = sound.level_db - FADE_DB * (_now_s - sound.start_s) / sound.length_s
		if now_db < level_db:
			level_db = now_db
			quietest = i
	if _voices.size() >= _effects.max_voices:
		return quietest
	_voices.append(add_voice())
	_playing.append(null)
	return _voices.size() - 1


# A step or an impact is on a surface, so the ray ends short of it.
func _is_behind_wall(at: Vector3) -> bool:
	return _effects.client.space.cast_ray(listener, at.move_toward(listener, 0.5), NetSpace.Mask.MAP) != null
