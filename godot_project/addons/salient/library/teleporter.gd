extends SalientTriggerMechanic
## Puts whoever walks in at its exit. A [SalientTeleporter] places one.
##
## A player who arrives inside another teleporter has not walked in, so two can lead to each other.

signal teleported

const LIFT := 0.25

## Where the player's feet arrive. It counts only as a trigger's own value.
@export var exit := Vector3.ZERO
## How far below the exit they may be put, to stand on the ground.
@export_range(0.0, 100.0, 0.1, "suffix:m") var exit_drop: float = 0.0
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
	# The ray starts a little higher, for an exit that has sunk into the floor.
	var ground := raycast(exit + Vector3.UP * LIFT, Vector3.DOWN * (LIFT + exit_drop), TERRAIN)
	player.teleport(ground.position, yaw)
	if keeps_speed:
		player.push(player.velocity.rotated(Vector3.UP, yaw - player.yaw))
