extends "res://addons/salient/library/ability.gd"
## A player who moves forward and jumps at a ledge climbs onto it. Over a fence or through a window that is a quick
## vault, and up a high wall a slower mantle. Holding jump in the air catches a ledge too.
##
## It only ever sets the player's velocity. The engine then moves them as always, so they cannot pass through a wall.

signal vaulted
signal mantled

## Before dash and double_jump, so that it has the first claim on the player and on a press of jump.
const ORDER := -20
const SHOWN: Array[StringName] = [&"is_vaulting"]

## How much higher each try for a way over is than the last. An opening must be this much higher than a crouch.
const TRY_STEP := 0.2
## How far the feet pass above the ledge.
const CLEARANCE := 0.04
## How near to its end a move counts as done.
const ARRIVAL := 0.02
## How much longer than planned a climb may take before the player lets go, in seconds.
const PATIENCE := 0.2

## The highest ledge, from the player's feet.
@export_range(0.5, 4.0, 0.05, "suffix:m") var max_height: float = 2.0
## Up to this height it is a vault, and above it a mantle.
@export_range(0.0, 4.0, 0.05, "suffix:m") var vault_height: float = 1.3
## How far from the player's body the wall may be.
@export_range(0.1, 2.0, 0.05, "suffix:m") var reach: float = 0.6
@export_range(0.5, 15.0, 0.1, "suffix:m/s") var vault_speed: float = 4.5
@export_range(0.5, 15.0, 0.1, "suffix:m/s") var mantle_speed: float = 2.8
## The share of a player's stamina that it takes, if the game has stamina.
@export_range(0.0, 1.0) var stamina_cost: float = 0.1

var is_vaulting: bool = false
var is_mantle: bool = false
## Where the feet are going.
var ledge := Vector3.ZERO
var time_left: float = 0.0


func _before_move(player: SalientPlayer, delta: float) -> void:
	if not is_vaulting and player.is_pressed(&"jump") and wants_to_climb(player) and find_ledge(player):
		start(player)
	if is_vaulting:
		climb(player, delta)


func _on_teleported(_player: SalientPlayer) -> void:
	is_vaulting = false


func wants_to_climb(player: SalientPlayer) -> bool:
	if player.move_input.y < 0.5 or player.stance == SalientPlayer.Stance.PRONE:
		return false
	if player.on_floor and not player.just_pressed(&"jump"):
		return false
	# A jump that is still rising may clear the ledge by itself.
	if not player.on_floor and player.velocity.y > 0.0:
		return false
	# Catching a ledge must not take the harm out of a long fall.
	if player.velocity.y < -get_rule(&"movement.safe_fall_mps"):
		return false
	return is_free(player) and can_afford(player, stamina_cost)


## Looks for the lowest way onto what is ahead that a crouching player fits, and sets ledge to its end.
func find_ledge(player: SalientPlayer) -> bool:
	var radius := get_rule(&"body.radius_m")
	var height := get_rule(&"crouch.height_m")
	var step := get_rule(&"body.step_height_m")
	var start_at := player.position + Vector3.UP * CLEARANCE
	var wall := capsule_cast(start_at, player.forward * reach, radius, height)
	if not wall.found or is_ground(wall.normal):
		return false
	var ahead := player.forward * (wall.distance + radius + CLEARANCE)
	var headroom := capsule_cast(start_at, Vector3.UP * max_height, radius, height).distance
	var rise := step if player.on_floor else 0.0
	while rise < headroom:
		rise = minf(rise + TRY_STEP, headroom)
		var raised := start_at + Vector3.UP * (rise - ARRIVAL)
		if capsule_cast(raised, ahead, radius, height).found:
			continue
		var top := capsule_cast(raised + ahead, Vector3.DOWN * rise, radius, height)
		ledge = top.position + Vector3.UP * CLEARANCE
		# The engine itself walks up a step.
		var is_high := not player.on_floor or top.position.y > player.position.y + step
		return top.found and is_ground(top.normal) and is_high
	return false


## Whether a player could stand on a surface with this normal.
func is_ground(normal: Vector3) -> bool:
	return normal.y >= cos(deg_to_rad(get_rule(&"body.slope_limit_deg")))


func start(player: SalientPlayer) -> void:
	var way := ledge - player.position
	is_vaulting = true
	is_mantle = way.y > vault_height
	time_left = (way.y + Vector2(way.x, way.z).length()) / climbing_speed() + PATIENCE
	player.take_press(&"jump")
	tire(player, stamina_cost)
	if is_mantle:
		mantled.emit()
	else:
		vaulted.emit()


func climbing_speed() -> float:
	return mantle_speed if is_mantle else vault_speed


## Moves the player straight up, and then across.
func climb(player: SalientPlayer, delta: float) -> void:
	var way := ledge - player.position
	var across := Vector3(way.x, 0.0, way.z)
	time_left -= delta
	if across.length() < ARRIVAL or time_left <= 0.0 or not is_free(player):
		is_vaulting = false
		return
	var is_rising := way.y > CLEARANCE + ARRIVAL / 2.0 or way.y > ARRIVAL and not player.on_floor
	var move := Vector3.UP * way.y if is_rising else across
	player.velocity = (move / delta).limit_length(climbing_speed())
	player.manual_movement = true
	player.weapon_blocked = true
	player.set_stance(SalientPlayer.Stance.CROUCHING)
