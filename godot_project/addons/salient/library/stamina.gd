extends SalientMechanic
## Sprinting and jumping tire a player. One who has run out cannot sprint, dash, slide or vault until they have rested.

signal exhausted

## Before the mechanics that ask whether the player is winded.
const ORDER := -30
const OWNER_ONLY: Array[StringName] = [&"exhausted"]

## How long a rested player can sprint.
@export_range(0.5, 600.0, 0.1, "suffix:s") var sprint_time: float = 12.0
## How long it takes to rest fully.
@export_range(0.5, 600.0, 0.1, "suffix:s") var rest_time: float = 6.0
## The share of a player's stamina that a jump takes.
@export_range(0.0, 1.0) var jump_cost: float = 0.08
## The share of their stamina that a winded player needs back before they can sprint again.
@export_range(0.0, 1.0) var recovered_at: float = 0.4

## From 0, rested, to 1. Other mechanics add to it.
var fatigue: float = 0.0
var winded: bool = false


func _before_move(player: SalientPlayer, delta: float) -> void:
	if player.sprinting and not winded:
		fatigue += delta / sprint_time
	if fatigue >= 1.0 and not winded:
		winded = true
		exhausted.emit()
	fatigue = minf(fatigue, 1.0)
	if winded or not player.sprinting:
		fatigue = maxf(fatigue - delta / rest_time, 0.0)
		winded = winded and fatigue > 1.0 - recovered_at
	if winded:
		player.set_pressed(&"sprint", false)


func _after_move(player: SalientPlayer, _delta: float) -> void:
	if player.jumped:
		fatigue = minf(fatigue + jump_cost, 1.0)
