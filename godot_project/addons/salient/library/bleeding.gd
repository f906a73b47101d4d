extends SalientMechanic
## A bad wound bleeds until the player holds the button to bandage it. If they die of it, the attacker gets the kill.

signal started_bleeding
signal bandaged

## After the ways to move, so that it knows whether the player's hands are free.
const ORDER := 800
const BUTTONS: Array[StringName] = [&"bandage"]
const KEYS := {&"bandage": "B"}
const SHOWN_TO_TEAM: Array[StringName] = [&"is_bleeding"]
const OWNER_ONLY: Array[StringName] = [&"started_bleeding"]
const UNPREDICTED: Array[StringName] = [&"started_bleeding"]
const OPTIONAL: Array[StringName] = [&"downed.is_downed"]

## The least damage of a bullet, a blast or a blow that can make a player bleed.
@export_range(1, 255) var min_damage: int = 20
## The chance that such a damage does.
@export_range(0.0, 1.0) var chance: float = 0.5
## What a player who bleeds loses once a second.
@export_range(1, 100) var health_per_second: int = 2
@export_range(0.1, 60.0, 0.1, "suffix:s") var bandage_time: float = 3.0
## The health that a bandage gives back.
@export_range(0, 255) var bandage_health: int = 15
## How fast a player moves while they bandage, as a share of their usual speed.
@export_range(0.0, 1.0) var bandage_speed_factor: float = 0.4
@export_range(0, 99) var start_bandages: int = 2
## What the players with one of medic_loadouts start with.
@export_range(0, 99) var medic_bandages: int = 8
@export var medic_loadouts: Array[StringName] = [&"medic"]

var is_bleeding: bool = false
var bandages: int = 0
## How far the bandaging is, from 0 to 1.
var progress: float = 0.0


func _on_spawned(player: SalientPlayer) -> void:
	bandages = medic_bandages if player.loadout in medic_loadouts else start_bandages


func _on_hurt(player: SalientPlayer, _attacker: SalientPlayer, amount: int, _zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> void:
	# One who is downed has their own clock, and their kill belongs to whoever downed them.
	if player.get_bool(&"downed.is_downed"):
		is_bleeding = false
		return
	if not is_bleeding and amount >= min_damage and amount < player.health and can_cut(cause) and randf() < chance:
		is_bleeding = true
		started_bleeding.emit()
	if is_bleeding:
		player.hold_kill_credit()


func can_cut(cause: SalientPlayer.Cause) -> bool:
	return cause == SalientPlayer.Cause.BULLET or cause == SalientPlayer.Cause.BLAST or cause == SalientPlayer.Cause.MELEE


func _before_move(player: SalientPlayer, delta: float) -> void:
	if is_bleeding and bandages > 0 and player.is_pressed(&"bandage") and has_free_hands(player):
		bandage(player, delta)
	else:
		progress = 0.0
	if is_bleeding and tick % TICK_RATE == 0:
		player.damage(health_per_second)


func has_free_hands(player: SalientPlayer) -> bool:
	return not player.weapon_blocked and not player.swimming


func bandage(player: SalientPlayer, delta: float) -> void:
	player.weapon_blocked = true
	player.speed_factor *= bandage_speed_factor
	player.set_pressed(&"sprint", false)
	progress += delta / bandage_time
	if progress < 1.0:
		return
	progress = 0.0
	is_bleeding = false
	bandages -= 1
	player.release_kill_credit()
	player.heal(bandage_health)
	bandaged.emit()
