extends "res://addons/salient/library/ability.gd"
## A short, level burst of speed where the player steers, or else where they face.

signal dashed

## After vault, which ends a dash, and before the others.
const ORDER := -10
const BUTTONS: Array[StringName] = [&"dash"]
const ONE_SHOT: Array[StringName] = [&"dash"]
const RELAYED: Array[StringName] = [&"dash"]
const KEYS := {&"dash": "V"}
const SHOWN: Array[StringName] = [&"is_dashing"]

@export_range(1.0, 60.0, 0.1, "suffix:m/s") var speed: float = 18.0
@export_range(0.05, 2.0, 0.01, "suffix:s") var duration: float = 0.2
## From the end of one dash to the start of the next.
@export_range(0.0, 60.0, 0.1, "suffix:s") var wait: float = 1.5
## Whether a player can start one in the air.
@export var in_air: bool = true
## The share of a player's stamina that it takes, if the game has stamina.
@export_range(0.0, 1.0) var stamina_cost: float = 0.25

var is_dashing: bool = false
## The seconds until the next dash.
var cooldown: float = 0.0


func _before_move(player: SalientPlayer, delta: float) -> void:
	cooldown = maxf(cooldown - delta, 0.0)
	if is_dashing and (cooldown < wait + delta / 2.0 or not is_free(player)):
		stop(player)
	elif cooldown == 0.0 and player.just_pressed(&"dash") and can_start(player):
		start(player)
	if is_dashing:
		player.manual_movement = true


func can_start(player: SalientPlayer) -> bool:
	if player.stance == SalientPlayer.Stance.PRONE or not (in_air or player.on_floor):
		return false
	return is_free(player) and can_afford(player, stamina_cost)


func start(player: SalientPlayer) -> void:
	var direction := player.forward if player.wish_direction.is_zero_approx() else player.wish_direction.normalized()
	player.velocity = direction * speed
	is_dashing = true
	cooldown = duration + wait
	tire(player, stamina_cost)
	dashed.emit()


## Brings the player back to a run, so that a dash in the air does not throw them across the map.
func stop(player: SalientPlayer) -> void:
	is_dashing = false
	var level := Vector3(player.velocity.x, 0.0, player.velocity.z).limit_length(get_rule(&"movement.sprint_speed_mps"))
	player.velocity = Vector3(level.x, player.velocity.y, level.z)
