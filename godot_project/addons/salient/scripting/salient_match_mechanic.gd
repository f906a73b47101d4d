# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientMatchMechanic
extends SalientMechanicBase
## Something that the match has once, such as the wind. It is named after its file.
##
## Its hooks run on the server alone. Clients are told of the variables in the constant SHOWN, and other mechanics read
## those with get_match_float() and its relatives.


## Runs in each tick, before anything moves.
func _before_move(delta: float) -> void:
	pass


## Runs in each tick, when all have fired.
func _after_weapons(delta: float) -> void:
	pass
