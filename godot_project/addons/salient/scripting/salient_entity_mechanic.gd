# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientEntityMechanic
extends SalientMechanicBase
## A kind of entity, such as a mine or a flag. It is named after its file.
##
## Each entity has its own copy of the variables. The constants MOTION, SOLID, VISIBILITY, PREDICTION, SIZE, HEALTH,
## LIFETIME, BOUNCE, SLIDE and SPAWN_POINT give its traits.

## For MOTION: it stays where it is put, moves by its velocity, or falls and bounces.
enum Motion { STATIC, KINEMATIC, BALLISTIC }

## For VISIBILITY: which clients are told of it.
enum Visibility { PUBLIC, ONCE_SEEN, IN_SIGHT, TEAM_ONLY, OWNER_ONLY, SERVER_ONLY }

## For PREDICTION: which clients run it ahead of the server.
enum Prediction { NONE, BY_OWNER, WHEN_NEAR }


## Runs in each tick, before it and the players move.
func _on_tick(entity: SalientEntity, delta: float) -> void:
	pass


## Returns how much damage it takes. The attacker may be null. Runs on the server alone.
func _on_damage(entity: SalientEntity, attacker: SalientPlayer, amount: int, cause: SalientPlayer.Cause) -> int:
	return int()


## It has lost the last of its health. The attacker may be null. Runs on the server alone.
func _on_died(entity: SalientEntity, attacker: SalientPlayer) -> void:
	pass
