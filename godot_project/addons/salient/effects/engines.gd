extends RefCounted
## Plays the engines and tracks of the nearest vehicles, as loops whose pitch follows their speed.

const _Armoury := preload("armoury.gd")
const _Mixer := preload("mixer.gd")

const MAX_VEHICLES: int = 4
const CHOOSE_EVERY_S: float = 0.25
## What full speed and full throttle each add to the pitch of an engine at idle, which is 1.
const SPEED_PITCH: float = 1.3
const THROTTLE_PITCH: float = 0.35
## How much quieter an engine is at idle.
const IDLE_DB: float = 7.0
## How fast an engine's pitch and level follow, in shares of the difference a second.
const RESPONSE: float = 5.0
## An engine that has been switched off is freed below this share of its level.
const SILENT: float = 0.02


class _Motor:
	var engine: AudioStreamPlayer3D
	## It is null for a vehicle with wheels.
	var tracks: AudioStreamPlayer3D
	var is_running: bool = true
	## From 0 to 1. It keeps a start and a stop from clicking.
	var fade: float = 0.0
	## From 0 to 1.
	var throttle: float = 0.0


var _client: NetClient
var _mixer: _Mixer
var _armoury: _Armoury
var _vehicles: Array[NetEntity] = []
var _motors: Dictionary[NetEntity, _Motor] = {}
var _wait_s: float = 0.0


func _init(client: NetClient, mixer: _Mixer, armoury: _Armoury) -> void:
	_client = client
	_mixer = mixer
	_armoury = armoury
	client.entity_appeared.connect(_add)
	client.entity_disappeared.connect(_remove)


## Silences all, and starts again with the vehicles that the client has now.
func reset() -> void:
	for motor: _Motor in _motors.values():
		_free(motor)
	_motors.clear()
	_vehicles.clear()
	for entity: NetEntity in _client.get_entities():
		_add(entity)


func update(delta: float, is_paused: bool) -> void:
	_wait_s -= delta
	if _wait_s <= 0.0:
		_wait_s = CHOOSE_EVERY_S
		_choose()
	for vehicle: NetEntity in _motors.keys():
		var motor: _Motor = _motors[vehicle]
		var share: float = minf(RESPONSE * delta, 1.0)
		motor.fade = lerpf(motor.fade, 1.0 if motor.is_running and not is_paused else 0.0, share)
		motor.throttle = lerpf(motor.throttle, absf(vehicle.throttle), share)
		_tune(motor, vehicle)
		if not motor.is_running and motor.fade < SILENT:
			_free(motor)
			_motors.erase(vehicle)


func _add(entity: NetEntity) -> void:
	if entity.kind == NetEntity.Kind.VEHICLE and not entity.is_fixed and entity not in _vehicles:
		_vehicles.append(entity)


func _remove(entity: NetEntity) -> void:
	_vehicles.erase(entity)
	if _motors.has(entity):
		_free(_motors[entity])
		_motors.erase(entity)


# An engine runs while its vehicle has a driver.
func _choose() -> void:
	var running: Array[NetEntity] = _vehicles.filter(func(vehicle: NetEntity) -> bool:
		return vehicle.occupied_seats & 1 != 0 and vehicle.health_share > 0.0 and _level_of(vehicle) >= _Mixer.INAUDIBLE_DB)
	running.sort_custom(func(a: NetEntity, b: NetEntity) -> bool: return _level_of(a) > _level_of(b))
	running.resize(mini(running.size(), MAX_VEHICLES))
	for vehicle: NetEntity in _motors:
		_motors[vehicle].is_running = vehicle in running
	for vehicle: NetEntity in running:
		if not _motors.has(vehicle) and _motors.size() < MAX_VEHICLES and _mixer.is_complete():
			var rules: _Armoury._Vehicle = _armoury.vehicle(vehicle.variant)
			var motor := _Motor.new()
			motor.engine = _start("engine", vehicle, rules.variety)
			motor.tracks = _start("tracks", vehicle, "") if rules.is_tracked else null
			_motors[vehicle] = motor


func _level_of(vehicle: NetEntity) -> float:
	return _mixer.level_at("engine", vehicle.position)


func _start(kind: String, vehicle: NetEntity, variety: String) -> AudioStreamPlayer3D:
	var voice: AudioStreamPlayer3D = _mixer.add_voice()
	voice.stream = _mixer.find_stream(kind, vehicle.variant, variety)
	if voice.stream != null:
		# Two vehicles that start together would otherwise sound as one.
		voice.play(randf() * voice.stream.get_length())
		voice.finished.connect(voice.play)
	return voice


func _tune(motor: _Motor, vehicle: NetEntity) -> void:
	var speed: float = minf(vehicle.velocity.length() / maxf(_armoury.vehicle(vehicle.variant).top_speed_mps, 1.0), 1.2)
	var is_own: bool = vehicle.id == _client.local_player.vehicle_id
	var level_db: float = _level_of(vehicle) + linear_to_db(maxf(motor.fade, 0.001))
	var dullness_db: float = vehicle.position.distance_to(_mixer.listener) * _Mixer.AIR_DB_PER_M
	_mixer.tune(motor.engine, vehicle.position, is_own, level_db - IDLE_DB * (1.0 - motor.throttle), dullness_db)
	motor.engine.pitch_scale = 1.0 + SPEED_PITCH * speed + THROTTLE_PITCH * motor.throttle
	if motor.tracks != null:
		_mixer.tune(motor.tracks, vehicle.position, is_own, level_db + linear_to_db(clampf(3.0 * speed, 0.001, 1.0)), dullness_db)
		motor.tracks.pitch_scale = 0.6 + 0.8 * speed


static func _free(motor: _Motor) -> void:
	motor.engine.queue_free()
	if motor.tracks != null:
		motor.tracks.queue_free()
