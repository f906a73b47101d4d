extends SalientMechanic
## Puts under parity what ordinary mechanics rarely do: the transcendental functions, and a call that meets its bound.

var ticks: int = 0
var wave: float = 0.0
var heading := Vector3.FORWARD


func _after_move(player: SalientPlayer, delta: float) -> void:
	ticks += 1
	if ticks % 8 == 0:
		var speed := player.velocity.length()
		wave = sin(wave + speed) * exp(-delta) + atan2(player.position.x, player.position.z) * log(1.0 + speed) + pow(speed, 0.3)
		heading = heading.rotated(Vector3.UP, wave).lerp(player.aim_direction, randf()).normalized()
	while ticks == 400:
		wave = wave * 0.999 + delta
