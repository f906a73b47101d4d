extends "res://addons/salient/library/ability.gd"
## A second jump, in the air.

## Fires once on each machine that sees the player, however often the tick is replayed.
signal jumped_again

## How many more jumps a player has before they land.
@export_range(0, 8) var air_jumps: int = 1
@export_range(0.0, 30.0, 0.1, "suffix:m/s") var jump_speed: float = 6.0
## The share of a player's stamina that it takes, if the game has stamina.
@export_range(0.0, 1.0) var stamina_cost: float = 0.1

var jumps_left: int = 0


func _before_move(player: SalientPlayer, _delta: float) -> void:
	if player.on_floor:
		jumps_left = air_jumps
		return
	if jumps_left == 0 or not player.just_pressed(&"jump"):
		return
	# The press may have been used already, to jump off a ladder or to vault.
	if is_free(player) and can_afford(player, stamina_cost) and player.take_press(&"jump"):
		jumps_left -= 1
		player.velocity.y = jump_speed
		tire(player, stamina_cost)
		jumped_again.emit()
