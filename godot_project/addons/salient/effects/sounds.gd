extends RefCounted
## Decides which sound goes with each thing that happens in a match.

const _Armoury := preload("armoury.gd")
const _Mixer := preload("mixer.gd")
const Surfaces := preload("surfaces.gd")

## For a sound of the listener's own.
const OWN := Vector3.INF
## A bullet is heard passing within this distance, once it has flown the next.
const NEAR_MISS_M: float = 2.5
const MIN_FLIGHT_M: float = 4.0
## A shotgun's pellets would otherwise take every voice.
const MAX_IMPACTS_A_FRAME: int = 4
## By NetPlayer.Stance.
const STANCE_DB: Array[float] = [0.0, -7.0, -10.0]
const SPRINT_DB: float = 3.0
## A landing at this speed has its sound's usual level.
const LANDING_MPS: float = 7.0
## The time from the start of the sound that ends a reload to the reload's end.
const RELOADED_S: float = 0.42
const WEAPON_DB: Dictionary[String, float] = {"throw": -14.0, "cannon": 6.0, "sniper": 2.0, "light": -2.0}
## A hit of this much damage has its sound's usual level. Bleeding is then quiet.
const HIT_DAMAGE: float = 20.0
## A blast of this radius has its sound's usual level.
const BLAST_M: float = 6.0

var _client: NetClient
var _mixer: _Mixer
var _armoury: _Armoury
var _impacts: int = 0
var _has_near_miss: bool = false
var _has_hit: bool = false
var _held: String = ""
## The ids of those whose reload has yet to sound its end.
var _reloading: Array[int] = []


func _init(client: NetClient, mixer: _Mixer, armoury: _Armoury) -> void:
	_client = client
	_mixer = mixer
	_armoury = armoury
	client.cues.impact.connect(_on_impact)
	client.cues.round_fired.connect(_on_round_fired)
	client.cues.stepped.connect(_on_stepped)
	client.cues.jumped.connect(_on_jumped)
	client.cues.landed.connect(_on_landed)
	client.cues.reload_started.connect(_on_reload_started)
	client.cues.distant_gunfire.connect(_on_distant_gunfire)
	client.cues.distant_explosion.connect(_on_distant_explosion)
	client.exploded.connect(_on_exploded)
	client.built.connect(_on_built)
	client.entity_destroyed.connect(_on_entity_destroyed)
	client.player_hit.connect(_on_player_hit)
	client.player_killed.connect(_on_player_killed)


func update() -> void:
	_impacts = 0
	_has_near_miss = false
	_has_hit = false
	var player: NetLocalPlayer = _client.local_player
	var held: String = player.weapon if player.alive else ""
	if held and held != _held:
		_mixer.play("draw", OWN, held)
	_held = held
	if not _reloading.is_empty():
		_reloading = _reloading.filter(_is_still_reloading)


## Plays the sound of a player's weapon as it fires, launches or strikes.
func fire(player: NetPlayer, weapon_name: String, muzzle: Vector3) -> void:
	var weapon: _Armoury._Weapon = _armoury.weapon(weapon_name)
	var gain_db: float = WEAPON_DB.get(weapon.variety, 0.0)
	_mixer.play(weapon.kind, OWN if player is NetLocalPlayer else muzzle, weapon_name, weapon.variety, gain_db)


func _place_of(player: NetPlayer) -> Vector3:
	return OWN if player is NetLocalPlayer else player.position + Vector3.UP * 0.3


func _on_impact(hit: NetHit) -> void:
	if _impacts < MAX_IMPACTS_A_FRAME and _mixer.level_at("impact", hit.position) >= _Mixer.INAUDIBLE_DB:
		_impacts += 1
		_mixer.play("impact", hit.position, hit.surface, Surfaces.family_of(hit.surface))


func _on_round_fired(shot: NetShot) -> void:
	if _has_near_miss or shot.shooter_id == _client.local_player.id:
		return
	var path: Vector3 = shot.to - shot.from
	var length: float = path.length()
	var flown: float = (_mixer.listener - shot.from).dot(path) / maxf(length, 0.001)
	if flown < MIN_FLIGHT_M or flown >= length:
		return
	var seconds: float = shot.seconds * flown / length
	var nearest: Vector3 = shot.get_position(seconds) if seconds > 0.0 else shot.from.move_toward(shot.to, flown)
	if nearest.distance_to(_mixer.listener) < NEAR_MISS_M:
		_has_near_miss = true
		_mixer.play("near_miss", nearest, shot.weapon, "", 0.0, seconds)


func _on_stepped(player: NetPlayer) -> void:
	if player.swimming:
		_mixer.play("stroke", _place_of(player))
		return
	var surface: String = "metal" if player.on_ladder else player.surface
	var gain_db: float = SPRINT_DB if player.sprinting else STANCE_DB[player.stance]
	_step(player, surface, gain_db)


func _step(player: NetPlayer, surface: String, gain_db: float) -> void:
	var family: String = Surfaces.family_of(surface)
	_mixer.play("step", _place_of(player), surface, "stone" if family == "glass" or family == "flesh" else family, gain_db)


func _on_jumped(player: NetPlayer) -> void:
	_mixer.play("jump", _place_of(player))


func _on_landed(player: NetPlayer, speed: float) -> void:
	var gain_db: float = linear_to_db(clampf(speed / LANDING_MPS, 0.3, 2.0))
	if Surfaces.family_of(player.surface) == "water":
		_mixer.play("splash", _place_of(player), "", "", gain_db)
		return
	_mixer.play("land", _place_of(player), player.surface, "", gain_db)
	_step(player, player.surface, gain_db + SPRINT_DB)


func _on_reload_started(player: NetPlayer) -> void:
	if _armoury.weapon(player.weapon).variety == "throw":
		return
	_mixer.play("reload", _place_of(player), player.weapon)
	if player.id not in _reloading:
		_reloading.append(player.id)


func _is_still_reloading(player_id: int) -> bool:
	var player: NetPlayer = _client.get_player(player_id)
	if player == null or not player.in_view or not player.reloading:
		return false
	if (1.0 - player.reload_progress) * _armoury.weapon(player.weapon).reload_s > RELOADED_S:
		return true
	_mixer.play("reloaded", _place_of(player), player.weapon)
	return false


func _on_distant_gunfire(direction: Vector3, distance: float, weapon_name: String) -> void:
	_mixer.play("distant_shot", _mixer.listener + direction * distance, weapon_name)


func _on_exploded(_attacker_id: int, at: Vector3, radius: float) -> void:
	_mixer.play("explosion", at, "", "", linear_to_db(clampf(radius / BLAST_M, 0.2, 1.0)))


func _on_distant_explosion(direction: Vector3, distance: float, radius: float) -> void:
	_on_exploded(0, _mixer.listener + direction * distance, radius)


func _on_built(at: Vector3) -> void:
	_mixer.play("build", at, _client.local_player.weapon)


func _on_entity_destroyed(_attacker_id: int, _entity_id: int, at: Vector3) -> void:
	_mixer.play("destroyed", at)


func _on_player_hit(_attacker_id: int, victim_id: int, damage: int) -> void:
	if not _has_hit:
		_has_hit = true
		_mixer.play("hurt" if victim_id == _client.local_player.id else "hit", OWN, "", "", linear_to_db(clampf(damage / HIT_DAMAGE, 0.2, 1.0)))


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	if attacker_id != 0 and attacker_id == _client.local_player.id and victim_id != attacker_id:
		_mixer.play("kill", OWN)
