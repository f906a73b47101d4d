@abstract
extends SalientMechanic
## The base of the library's ways to move. It says when a player is free to start one, and pays for it in stamina.

## These work with or without the mechanics downed and stamina. A variable that the game lacks reads as zero.
const OPTIONAL: Array[StringName] = [&"downed.is_downed", &"stamina.fatigue", &"stamina.winded"]


## Whether the player is on foot and unharmed enough, and no ladder or earlier mechanic moves them in this tick.
func is_free(player: SalientPlayer) -> bool:
	if player.manual_movement or player.swimming or player.vehicle != null:
		return false
	return not player.get_bool(&"downed.is_downed")


## Whether the player has the breath for something that costs a share of their stamina.
func can_afford(player: SalientPlayer, cost: float) -> bool:
	return cost == 0.0 or not player.get_bool(&"stamina.winded")


## Takes a share of the player's stamina, from 0 to 1.
func tire(player: SalientPlayer, cost: float) -> void:
	player.set_float(&"stamina.fatigue", minf(player.get_float(&"stamina.fatigue") + cost, 1.0))
