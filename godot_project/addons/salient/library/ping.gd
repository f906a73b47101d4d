extends SalientMechanic
## A player marks what they look at for their whole team. A [SalientPingMarkers] node draws the marks.

signal pinged(position: Vector3, on_enemy: bool)

const BUTTONS: Array[StringName] = [&"ping"]
const ONE_SHOT: Array[StringName] = [&"ping"]
const KEYS := {&"ping": "F"}
const SHOWN_TO_TEAM: Array[StringName] = [&"pinged"]

## How far away the mark can be.
@export_range(1.0, 2000.0, 1.0, "suffix:m") var reach: float = 500.0
## From one ping to the next.
@export_range(0.2, 60.0, 0.1, "suffix:s") var wait: float = 1.0

## The seconds until the next ping.
var cooldown: float = 0.0


func _after_move(player: SalientPlayer, delta: float) -> void:
	cooldown = maxf(cooldown - delta, 0.0)
	if cooldown > 0.0 or not player.just_pressed(&"ping"):
		return
	var eye := player.eye_position
	var hit := raycast(eye, player.aim_direction * reach, OBSTACLES | ENEMIES)
	if hit.found and not can_see(eye, hit.position):
		hit = raycast(eye, player.aim_direction * reach, TERRAIN)
	if hit.found:
		cooldown = wait
		pinged.emit(hit.position, hit.player != null)


## A ping must not give away an enemy or a vehicle that the player's client is not told of.
func can_see(eye: Vector3, point: Vector3) -> bool:
	return eye.distance_to(point) < get_rule(&"interest.range_m") and not is_in_smoke(eye, point)
