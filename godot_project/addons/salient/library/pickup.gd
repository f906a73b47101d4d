extends SalientTriggerMechanic
## Health, ammunition or a weapon that a player takes by walking over it, if they have a use for it. It comes back after
## a while. A [SalientPickup] places one.

## Comes from the player who has taken it.
signal taken(kind: _Kind)

enum _Kind { HEALTH, AMMO, WEAPON }

const OPTIONAL: Array[StringName] = [&"downed.is_downed"]

@export var kind: _Kind = _Kind.HEALTH
## Points of health, or for ammunition the percentage of what each weapon starts with.
@export_range(1, 255) var amount: int = 50
## The name of one of the rules' weapons.
@export var weapon: StringName = &""
## The slot that the weapon goes in, from 0. With -1 it is the first that is empty, or else the one in hand.
@export_range(-1, 5) var slot: int = -1
## How long it takes to come back. With 0 it never does.
@export_range(0.0, 3600.0, 0.5, "suffix:s") var respawn_time: float = 20.0

var available: bool = true
## The tick at which it was last taken. Unlike a countdown, this is sent only once.
var taken_at: int = 0


func _on_tick(_delta: float) -> void:
	# The difference is negative once the ticks have started again at 0.
	if not available and respawn_time > 0.0 and absi(tick - taken_at) >= roundi(respawn_time * TICK_RATE):
		available = true


func _on_inside(player: SalientPlayer, _delta: float) -> void:
	if available and player.vehicle == null and not player.get_bool(&"downed.is_downed") and give(player):
		available = false
		taken_at = tick
		taken.emit(kind)


## Returns whether the player had a use for it.
func give(player: SalientPlayer) -> bool:
	match kind:
		_Kind.HEALTH:
			return give_health(player)
		_Kind.AMMO:
			return give_ammo(player)
	return give_weapon(player)


func give_health(player: SalientPlayer) -> bool:
	if player.health >= player.max_health:
		return false
	player.heal(amount)
	return true


func give_ammo(player: SalientPlayer) -> bool:
	var needed := false
	for each in SalientPlayer.SLOTS:
		if refill(player, each, amount):
			needed = true
	return needed


## A player who has the weapon already gets its ammunition.
func give_weapon(player: SalientPlayer) -> bool:
	var empty := -1
	for each in SalientPlayer.SLOTS:
		var carried := player.get_weapon(each)
		if carried == &"" and empty < 0:
			empty = each
		elif carried == weapon and carried != &"":
			return restock(player, each)
	if slot >= 0:
		player.give_weapon(weapon, slot)
	else:
		player.give_weapon(weapon, empty if empty >= 0 else player.weapon_slot)
	return true


## Fills the spare rounds of the weapon that the player has in a slot, or its magazine if that is all it has.
func restock(player: SalientPlayer, in_slot: int) -> bool:
	if get_weapon_rule(&"spare_rounds", weapon) > 0.0:
		return refill(player, in_slot, 100)
	if player.get_rounds(in_slot) >= get_weapon_rule(&"magazine", weapon):
		return false
	player.give_weapon(weapon, in_slot)
	return true


## Adds a percentage of the spare rounds that a slot's weapon starts with, and returns whether any were missing.
func refill(player: SalientPlayer, in_slot: int, percent: int) -> bool:
	var full := get_weapon_rule(&"spare_rounds", player.get_weapon(in_slot))
	if player.get_spare_rounds(in_slot) >= full:
		return false
	player.give_ammo(in_slot, ceili(full * percent / 100.0))
	return true
