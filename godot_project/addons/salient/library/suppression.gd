extends SalientMechanic
## Enemy shots that pass close by make a player flinch, and shake their aim until it wears off.
##
## Only the server knows of a near miss. It raises [member amount], which a HUD can show as a blur or a darkening.

signal suppressed

const OWNER_ONLY: Array[StringName] = [&"suppressed"]
const UNPREDICTED: Array[StringName] = [&"suppressed"]

## In ticks. The shake comes two to three of these after a shot, which is about when its tracer is drawn.
const DELAY_STEP := 8

## How near to a player's eye a shot must pass.
@export_range(0.1, 10.0, 0.1, "suffix:m") var radius: float = 2.0
## What the nearest miss adds to the amount. One at the radius adds half as much.
@export_range(0.0, 1.0) var per_shot: float = 0.3
## How long full suppression takes to wear off.
@export_range(0.1, 30.0, 0.1, "suffix:s") var recovery_time: float = 3.0
## How hard the aim is jolted under full suppression.
@export_range(0.0, 10.0, 0.05, "suffix:°") var shake: float = 0.8

## From 0 to 1.
var amount: float = 0.0
## The amount at the last three steps, a byte each. The shake follows the oldest, which the client has heard of by then.
## So the news of a near miss changes no aim that was already drawn, and no shot that was already fired.
var earlier: int = 0


func _before_move(player: SalientPlayer, delta: float) -> void:
	if amount == 0.0 and earlier == 0:
		return
	if tick % DELAY_STEP == 0:
		earlier = (earlier << 8 | ceili(amount * 255.0)) & 0xFFFFFF
	var felt := (earlier >> 16) / 255.0
	# The aim recovers from each jolt as from a shot. The chance follows from the input, so the client predicts it.
	if felt > 0.0 and randf() < 0.15:
		var jolt := deg_to_rad(shake) * felt
		player.add_recoil(randf_range(-jolt, jolt), randf_range(-jolt, jolt))
	amount = maxf(amount - delta / recovery_time, 0.0)


func _after_weapons(player: SalientPlayer, _delta: float) -> void:
	if not on_server or player.enclosed:
		return
	var distances := player.get_near_misses(radius)
	for distance in distances:
		amount = minf(amount + per_shot * (1.0 - 0.5 * distance / radius), 1.0)
	if not distances.is_empty():
		suppressed.emit()
