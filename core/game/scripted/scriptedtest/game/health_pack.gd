extends SalientTriggerMechanic
## Heals a hurt player in a trigger whose name starts with HealthPack, and then takes a while to come back.

signal taken

const SERVER_ONLY: Array[StringName] = [&"wait"]
const UNPREDICTED: Array[StringName] = [&"taken"]

@export_range(1, 100) var amount: int = 50
## In seconds.
@export_range(0.0, 600.0) var respawn_time: float = 15.0

var available: bool = true
var wait: float = 0.0


func _on_inside(player: SalientPlayer, _delta: float) -> void:
	if on_server and available and player.health < 100:
		available = false
		wait = respawn_time
		player.heal(amount)
		taken.emit()


func _on_tick(delta: float) -> void:
	if on_server and not available:
		wait -= delta
		available = wait <= 0.0
