# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientMechanic
extends SalientMechanicBase
## Something that every player can do. It is named after its file.
##
## Each player has their own copy of its variables, which start anew with each life and are predicted, rolled back and
## corrected. Its exports are rules, and its signals fire once on each machine that sees the player. The constants
## BUTTONS, SHOWN and others declare the rest; see Salient's reference of mechanics.


## The player has begun a life.
func _on_spawned(player: SalientPlayer) -> void:
	pass


## The player has been put somewhere else.
func _on_teleported(player: SalientPlayer) -> void:
	pass


## Runs in each tick before a living player moves. Change their velocity and their factors here.
func _before_move(player: SalientPlayer, delta: float) -> void:
	pass


## Runs in each tick when everyone has moved, and no weapon has fired yet.
func _after_move(player: SalientPlayer, delta: float) -> void:
	pass


## Runs in each tick when all have fired, and no damage has been dealt yet. Players take their turns.
func _after_weapons(player: SalientPlayer, delta: float) -> void:
	pass


## The player has died. The attacker may be null. Runs on the server alone.
func _on_died(player: SalientPlayer, attacker: SalientPlayer) -> void:
	pass


## Returns how much damage the player deals. The victim is null for an entity. Runs on the server alone.
func _on_deal_damage(player: SalientPlayer, victim: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> int:
	return int()


## Returns how much damage the player takes. The attacker may be null. Runs on the server alone.
func _on_damage(player: SalientPlayer, attacker: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> int:
	return int()


## Returns whether the player survives, with 1 health, a damage that would kill them. Runs on the server alone, after
## every _on_damage() and the mode.
func _on_lethal_damage(player: SalientPlayer, attacker: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> bool:
	return bool()


## The player is about to lose this much health, which nothing changes any more. Runs on the server alone.
func _on_hurt(player: SalientPlayer, attacker: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> void:
	pass


## Fires one of the weapons in the constant WEAPONS, in place of its bullet. Returns whether the round is spent.
func _on_fire(player: SalientPlayer, from: Vector3, direction: Vector3) -> bool:
	return bool()
