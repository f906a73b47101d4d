extends SalientMechanic
## A player who has not been hurt for a while gets their health back, unless they bleed or are downed.

## Only the server heals, so clients need not know the time.
const SERVER_ONLY: Array[StringName] = [&"wait"]
const OPTIONAL: Array[StringName] = [&"downed.is_downed", &"bleeding.is_bleeding"]

## From the last damage to the first health that comes back.
@export_range(0.0, 120.0, 0.1, "suffix:s") var delay: float = 5.0
@export_range(0.1, 1000.0, 0.1) var health_per_second: float = 20.0
## The share of full health up to which it goes.
@export_range(0.0, 1.0) var up_to: float = 1.0

## The seconds until the next point of health.
var wait: float = 0.0


func _on_hurt(_player: SalientPlayer, _attacker: SalientPlayer, _amount: int, _zone: SalientPlayer.Zone, _cause: SalientPlayer.Cause) -> void:
	wait = delay


func _after_move(player: SalientPlayer, delta: float) -> void:
	var missing := roundi(player.max_health * up_to) - player.health
	if not on_server or missing <= 0:
		return
	if player.get_bool(&"downed.is_downed") or player.get_bool(&"bleeding.is_bleeding"):
		wait = delay
		return
	wait -= delta
	if wait < 0.0:
		var points := ceili(-wait * health_per_second)
		wait += points / health_per_second
		player.heal(mini(points, missing))
