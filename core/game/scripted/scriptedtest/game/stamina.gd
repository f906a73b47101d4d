extends SalientMechanic
## Sprinting tires the player, who then has to walk for a while.

signal exhausted

const OWNER_ONLY: Array[StringName] = [&"exhausted"]

## How long a rested player can sprint, in seconds.
@export_range(0.5, 60.0) var sprint_time: float = 6.0
## How long it takes to rest fully, in seconds.
@export_range(0.5, 60.0) var rest_time: float = 4.0

## From 0 to 1.
var fatigue: float = 0.0
var winded: bool = false


func _before_move(player: SalientPlayer, delta: float) -> void:
	if player.sprinting and not winded:
		fatigue = minf(fatigue + delta / sprint_time, 1.0)
		if fatigue == 1.0:
			winded = true
			exhausted.emit()
	elif fatigue > 0.0:
		fatigue = maxf(fatigue - delta / rest_time, 0.0)
		winded = winded and fatigue > 0.5
	if winded:
		player.set_pressed(&"sprint", false)
