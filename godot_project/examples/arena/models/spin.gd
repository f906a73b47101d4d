extends Node3D
## Turns a pickup's model.

## In radians a second.
const SPEED: float = 1.5


func _process(delta: float) -> void:
	rotate_y(SPEED * delta)
