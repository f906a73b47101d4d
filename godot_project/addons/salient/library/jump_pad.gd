extends SalientTriggerMechanic
## Throws whoever steps on it: straight up, or in an arc that ends at a target. A [SalientJumpPad] places one.

signal launched

const LIBRARY: Array[StringName] = [&"jump_pad_flight"]

## How fast a pad with no target throws a player upward.
@export_range(0.0, 60.0, 0.1, "suffix:m/s") var speed: float = 12.0
## Where the player's feet land. It counts only as a trigger's own value.
@export var target := Vector3.ZERO
## How far the arc rises above the higher of its two ends.
@export_range(0.1, 100.0, 0.1, "suffix:m") var arc_height: float = 2.0


func _on_entered(player: SalientPlayer) -> void:
	if player.vehicle != null:
		return
	var is_aimed := has_trigger_value(&"target")
	if is_aimed:
		player.velocity = velocity_to_target(player.position)
	else:
		player.velocity.y = speed
	player.set_bool(&"jump_pad_flight.is_flying", true)
	player.set_bool(&"jump_pad_flight.is_aimed", is_aimed)
	launched.emit()


func velocity_to_target(from: Vector3) -> Vector3:
	var gravity := get_rule(&"movement.gravity_mps2")
	var top := maxf(from.y, target.y) + arc_height
	var rise_time := sqrt(2.0 * (top - from.y) / gravity)
	var fall_time := sqrt(2.0 * (top - target.y) / gravity)
	var velocity := (target - from) / (rise_time + fall_time)
	# The engine applies a tick's gravity before it moves the player, which takes half a tick's worth off the arc.
	velocity.y = gravity * (rise_time + 0.5 / TICK_RATE)
	return velocity
