extends SalientTriggerMechanic
## Puts whoever walks in at its exit. A [SalientTeleporter] places one.
##
## A player who arrives inside another teleporter has not walked in, so two can lead to each other. It has no variables,
## so navigation can try where it leads.

signal teleported

## Where the player's feet arrive. It counts only as a trigger's own value.
@export var exit := Vector3.ZERO
## The yaw that they then face, in radians. Without it as a trigger's own value, they face as they did.
@export var exit_yaw: float = 0.0
## Whether they go on as fast as they came.
@export var keeps_speed: bool = true


func _on_entered(player: SalientPlayer) -> void:
	if not has_trigger_value(&"exit"):
		push_error("the teleporter ", trigger_name, " has no exit; place it as a SalientTeleporter, and give that one")
		return
	if player.vehicle != null:
		return
	var yaw := exit_yaw if has_trigger_value(&"exit_yaw") else player.yaw
	teleported.emit()
	player.teleport(exit, yaw)
	if keeps_speed:
		player.push(player.velocity.rotated(Vector3.UP, yaw - player.yaw))
