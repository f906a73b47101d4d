extends "res://addons/salient/library/ability.gd"
## A player who crouches in a sprint slides along the ground, until they have slowed to a walk or let go.

signal slid

const SHOWN: Array[StringName] = [&"is_sliding"]

## How fast a slide starts.
@export_range(1.0, 30.0, 0.1, "suffix:m/s") var speed: float = 9.5
## How fast it slows down, and how hard the player can steer.
@export_range(0.5, 50.0, 0.1, "suffix:m/s²") var friction: float = 6.0
## From the start of one slide to the start of the next.
@export_range(0.0, 60.0, 0.1, "suffix:s") var wait: float = 1.5
## The share of a player's stamina that it takes, if the game has stamina.
@export_range(0.0, 1.0) var stamina_cost: float = 0.15

var is_sliding: bool = false
## The seconds until the next slide.
var cooldown: float = 0.0


func _before_move(player: SalientPlayer, delta: float) -> void:
	cooldown = maxf(cooldown - delta, 0.0)
	if is_sliding:
		is_sliding = player.is_pressed(&"crouch") and is_running(player)
	elif cooldown == 0.0 and player.sprinting and player.just_pressed(&"crouch"):
		if is_running(player) and can_afford(player, stamina_cost):
			start(player)
	if is_sliding:
		# The engine brakes a player to the speed of their stance. A slide is that with weak brakes.
		player.acceleration_factor *= friction / get_rule(&"movement.ground_acceleration_mps2")


## Whether the player is on the ground, and faster than a walk.
func is_running(player: SalientPlayer) -> bool:
	var level_speed := Vector2(player.velocity.x, player.velocity.z).length()
	return player.on_floor and level_speed > get_rule(&"movement.walk_speed_mps") and is_free(player)


func start(player: SalientPlayer) -> void:
	var level := Vector3(player.velocity.x, 0.0, player.velocity.z)
	player.velocity += level.normalized() * maxf(speed - level.length(), 0.0)
	is_sliding = true
	cooldown = wait
	tire(player, stamina_cost)
	slid.emit()
