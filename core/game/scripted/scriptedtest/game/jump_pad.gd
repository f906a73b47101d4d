extends SalientTriggerMechanic
## Throws whoever steps into a trigger whose name starts with JumpPad.

signal launched

## In metres a second.
@export_range(0.0, 40.0) var speed: float = 12.0


func _on_entered(player: SalientPlayer) -> void:
	player.velocity.y = speed
	launched.emit()
