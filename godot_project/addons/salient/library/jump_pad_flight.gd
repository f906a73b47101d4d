extends SalientMechanic
## The flight of a player whom a jump pad has thrown. The landing does no harm, and an arc to a target stays on course.

const SHOWN: Array[StringName] = [&"is_flying"]

## How well a player can steer on the way to a target, as a share of their usual control in the air.
@export_range(0.0, 1.0) var steering: float = 0.0

var is_flying: bool = false
var is_aimed: bool = false


func _before_move(player: SalientPlayer, _delta: float) -> void:
	if not is_flying:
		return
	if player.on_floor or player.swimming or player.manual_movement:
		is_flying = false
		return
	player.fall_damage_factor = 0.0
	if is_aimed:
		player.acceleration_factor *= steering
