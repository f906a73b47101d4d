extends SalientMechanic
## A jetpack. The server runs this script, and each client runs it ahead of the server for its own player.

## Fires once on each machine that sees the player, however often the tick is replayed.
signal ignited

const BUTTONS: Array[StringName] = [&"thrust"]
const KEYS := {&"thrust": "F"}
## Other players are told of this variable. The fuel is for its owner alone.
const SHOWN: Array[StringName] = [&"is_burning"]

@export_range(0.0, 100.0, 0.5, "suffix:m/s²") var thrust: float = 30.0
@export_range(0.1, 60.0, 0.1, "suffix:s") var burn_time: float = 1.5
@export_range(0.1, 60.0, 0.1, "suffix:s") var refill_time: float = 2.0

var fuel: float = 1.0
var is_burning: bool = false


func _before_move(player: SalientPlayer, delta: float) -> void:
	var was_burning := is_burning
	is_burning = player.is_pressed(&"thrust") and fuel > 0.0
	player.fall_damage_factor = 0.0
	if is_burning:
		fuel = maxf(fuel - delta / burn_time, 0.0)
		player.velocity.y += thrust * delta
		player.on_floor = false
		if not was_burning:
			ignited.emit()
	elif player.on_floor and not player.is_pressed(&"thrust"):
		fuel = minf(fuel + delta / refill_time, 1.0)
