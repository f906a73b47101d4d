extends SalientTriggerMechanic
## Hurts the players in it, as lava or a minefield does. A [SalientDamageZone] places one.

## The ticks from one damage to the next. Each is an event, so a zone does not deal one in every tick.
const INTERVAL := 15
const CERTAIN_DEATH := 1000

@export_range(0.0, 1000.0, 0.5) var damage_per_second: float = 20.0
## Kills at once, as a pit does.
@export var kills: bool = false
## The team that it does not hurt, as round their base, or 0.
@export_range(0, 16) var spared_team: int = 0


## Entering hurts too, so that no one is quick enough to pass unharmed.
func _on_entered(player: SalientPlayer) -> void:
	if tick % INTERVAL != 0:
		hurt(player, ceili(damage_per_second * INTERVAL / TICK_RATE))


func _on_inside(player: SalientPlayer, _delta: float) -> void:
	if tick % INTERVAL == 0:
		# Health is a whole number. The difference of two totals loses no fraction over time.
		hurt(player, total_at(tick + INTERVAL) - total_at(tick))


func total_at(at_tick: int) -> int:
	return ceili(damage_per_second * at_tick / TICK_RATE)


func hurt(player: SalientPlayer, amount: int) -> void:
	if player.team != spared_team:
		player.damage(CERTAIN_DEATH if kills else amount)
