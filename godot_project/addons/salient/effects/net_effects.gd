@icon("../client/icon.svg")
class_name NetEffects
extends Node
## The sounds, muzzle flashes, dust and bullet holes of a match. Add one under a [NetClient] or a [NetReplay].
##
## It needs no files: its sounds are synthesized on a thread as the scene starts, and are chosen by each weapon's,
## vehicle's and surface's rules. Put your own in [member streams]. They are heard from the viewport's camera.

## A sound has started, such as [code]step.wood[/code]. Use it for subtitles. Engines and tracks do not emit it.
signal sound_played(sound: StringName, at: Vector3)

const _Armoury := preload("armoury.gd")
const _Bus := preload("bus.gd")
const _Engines := preload("engines.gd")
const _Mixer := preload("mixer.gd")
const _Projectiles := preload("projectiles.gd")
const _Sounds := preload("sounds.gd")
const _Visuals := preload("visuals.gd")

## The match to show. If empty, it is the [NetClient] that this node is under. It is read once, when the node is ready.
@export var client: NetClient

@export_group("Sound")
## From 0, which plays nothing, to 1.
@export_range(0.0, 1.0, 0.01) var volume: float = 1.0
## Sounds to play in place of the built-in ones, by a kind such as [code]shot[/code], or by a kind and a name in the
## rules such as [code]shot.rifle[/code] or [code]step.wood[/code]. An empty entry is silence.
@export var streams: Dictionary[StringName, AudioStream] = {}
## How many sounds play at once, beside the engines. When all are busy, the quietest gives way.
@export_range(1, 128) var max_voices: int = 32
## The audio bus. If the project has none of this name, it is made, with a limiter and a filter for [member muffling].
@export var bus: StringName = &"Salient"
## How dull all sounds are, from 0 to 1. Under water it is 1 whatever this is.
@export_range(0.0, 1.0, 0.01) var muffling: float = 0.0

@export_group("Visuals")
## Whether to draw muzzle flashes. The local player's is at [member NetClient.muzzle], if that is set and visible.
@export var show_flashes: bool = true
## Whether to draw the dust, sparks, splashes and marks of impacts.
@export var show_impacts: bool = true
## How many bullet holes and scorches stay on the map. A change applies from the next match.
@export_range(0, 4096) var max_marks: int = 256

var _armoury: _Armoury
var _mixer: _Mixer
var _sounds: _Sounds
var _engines: _Engines
var _projectiles: _Projectiles
var _visuals: _Visuals
var _is_in_match: bool = false


func _init() -> void:
	# After the scripts that move the camera and the weapon in view.
	process_priority = 10


func _ready() -> void:
	var above: Node = get_parent()
	while client == null and above != null:
		client = above as NetClient
		above = above.get_parent()
	if client == null:
		push_error("NetEffects: put %s under a NetClient, or set its Client" % get_path())
		set_process(false)
		return
	_Bus.ensure(bus)
	_armoury = _Armoury.new(client)
	_mixer = _Mixer.new(self)
	_sounds = _Sounds.new(client, _mixer, _armoury)
	_engines = _Engines.new(client, _mixer, _armoury)
	_projectiles = _Projectiles.new(client, _mixer)
	_visuals = _Visuals.new(self)
	add_child(_mixer, false, INTERNAL_MODE_BACK)
	add_child(_visuals, false, INTERNAL_MODE_BACK)
	client.shot_fired.connect(_on_shot_fired)
	client.cues.launched.connect(_fire)
	client.connected_to_server.connect(_reset)
	if client is NetReplay:
		(client as NetReplay).sought.connect(_reset)
	_reset()


func _process(delta: float) -> void:
	if not is_instance_valid(client):
		return
	if _is_in_match != (client.get_state() == NetClient.State.CONNECTED):
		_reset()
	var camera: Camera3D = get_viewport().get_camera_3d()
	var eye: Vector3 = camera.global_position if camera != null else client.local_player.eye_position
	var replay := client as NetReplay
	var match_delta: float = delta if replay == null else 0.0 if replay.paused else delta * replay.speed
	_mixer.listener = eye
	_mixer.update(delta)
	_sounds.update()
	_projectiles.update()
	_engines.update(delta, match_delta == 0.0)
	_visuals.update(match_delta, eye)
	_Bus.muffle(bus, 1.0 if client.space.get_water_depth(eye) > 0.0 else muffling)


## Plays a sound at a place in the world: one of [member streams], or a built-in one such as [code]impact.metal[/code].
## With no place it is the listener's own, and comes from no direction.
func play(sound: StringName, at: Vector3 = Vector3.INF, volume_db: float = 0.0) -> void:
	var detail: String = sound.get_slice(".", 1) if "." in String(sound) else ""
	_mixer.play(sound.get_slice(".", 0), at, detail, detail, volume_db)


## Returns whether all the built-in sounds have been synthesized. One that is due before then is left out.
func has_sounds() -> bool:
	return _mixer != null and _mixer.is_complete()


func _reset() -> void:
	_is_in_match = client.get_state() == NetClient.State.CONNECTED
	if _is_in_match:
		_armoury.read_rules()
	_mixer.stop()
	_engines.reset()
	_projectiles.reset()
	_visuals.reset()


func _on_shot_fired(shooter_id: int, _from: Vector3, _to: Vector3) -> void:
	var shooter: NetPlayer = client.get_player(shooter_id)
	if shooter != null:
		_fire(shooter)


func _fire(player: NetPlayer) -> void:
	_sounds.fire(player, player.weapon, player.muzzle_position)
	_visuals.fire(player, _armoury.weapon(player.weapon), player.muzzle_position)
