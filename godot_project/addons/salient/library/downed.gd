extends SalientMechanic
## A player who would die is downed instead. They crawl, and cannot fire or use anything, until a teammate holds the
## button to revive them. If they bleed out, give up by holding jump, are finished or leave, whoever downed them gets
## the kill.
##
## A mode or another mechanic revives a player by setting [code]downed.is_downed[/code] to false.

signal went_down(attacker: SalientPlayer)
## Comes from the player who has revived the patient.
signal revived(patient: SalientPlayer)

## Last, so that it has the last word on how the player moves.
const ORDER := 900
const BUTTONS: Array[StringName] = [&"revive"]
const KEYS := {&"revive": "G"}
const SHOWN: Array[StringName] = [&"is_downed"]
const SHOWN_TO_TEAM: Array[StringName] = [&"patient", &"progress"]
const UNPREDICTED: Array[StringName] = [&"went_down", &"revived"]
const RANGES := {&"progress": Vector2(0, 1)}
const PRECISIONS := {&"progress": 0.05}

## A damage of this much kills outright. It is what scripts deal to kill someone.
const CERTAIN_DEATH := 1000

## How long a downed player lasts.
@export_range(1.0, 600.0, 0.5, "suffix:s") var bleed_out_time: float = 45.0
## What it takes to finish a downed player.
@export_range(1, 255) var downed_health: int = 40
## For this long only a shot to the head hurts them, so that the rest of a burst does not finish them at once.
@export_range(0.0, 10.0, 0.05, "suffix:s") var grace_time: float = 0.5
## How long they must hold jump to give up.
@export_range(0.1, 10.0, 0.1, "suffix:s") var give_up_time: float = 1.5
## How fast they crawl, as a share of a prone player's speed.
@export_range(0.0, 1.0) var crawl_factor: float = 0.5
## Whether a lethal shot to the head kills outright.
@export var headshots_kill: bool = true
## Whether a lethal blast kills outright.
@export var blasts_kill: bool = true

@export_group("Reviving")
## If it is off, any teammate can revive, and a medic is only faster.
@export var only_medics: bool = false
## A medic is a player with one of these loadouts, or one who holds medic_item.
@export var medic_loadouts: Array[StringName] = [&"medic"]
## The name of one of the rules' weapons, or empty.
@export var medic_item: StringName = &""
@export_range(0.1, 60.0, 0.1, "suffix:s") var revive_time: float = 6.0
@export_range(0.1, 60.0, 0.1, "suffix:s") var medic_revive_time: float = 3.0
## How far from the patient's body the reviver may be.
@export_range(0.5, 10.0, 0.1, "suffix:m") var reach: float = 1.5
## The least health with which a player gets up.
@export_range(1, 255) var revived_health: int = 50

var is_downed: bool = false
## The seconds until a downed player bleeds out.
var time_left: float = 0.0
## Whether this player is on their feet, and is one of those who may revive.
var can_revive: bool = false
## The teammate whom this player is reviving, or null.
var patient: SalientPlayer = null
## How far this player is with reviving, or while they are downed with giving up, from 0 to 1.
var progress: float = 0.0


func _on_damage(_player: SalientPlayer, _attacker: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> int:
	var in_grace := is_downed and bleed_out_time - time_left < grace_time
	if in_grace and cause == SalientPlayer.Cause.BULLET and zone != SalientPlayer.Zone.HEAD:
		return 0
	return amount


func _on_lethal_damage(player: SalientPlayer, attacker: SalientPlayer, amount: int, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> bool:
	if is_downed or amount >= CERTAIN_DEATH or player.vehicle != null or player.swimming or kills_outright(zone, cause):
		return false
	is_downed = true
	time_left = bleed_out_time
	can_revive = false
	patient = null
	progress = 0.0
	player.hold_kill_credit()
	player.block_use()
	player.heal(downed_health - 1)
	went_down.emit(attacker)
	return true


func kills_outright(zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> bool:
	match cause:
		SalientPlayer.Cause.BULLET:
			return headshots_kill and zone == SalientPlayer.Zone.HEAD
		SalientPlayer.Cause.BLAST:
			return blasts_kill
		SalientPlayer.Cause.FALL, SalientPlayer.Cause.DROWNING, SalientPlayer.Cause.MODE:
			return true
	return false


func _before_move(player: SalientPlayer, delta: float) -> void:
	if is_downed:
		fade(player, delta)
		crawl(player)
		return
	if time_left != 0.0:
		get_up(player)
	can_revive = not only_medics or is_medic(player)
	if patient != null:
		player.weapon_blocked = true


func is_medic(player: SalientPlayer) -> bool:
	return player.loadout in medic_loadouts or player.weapon == medic_item


## Runs the clocks of bleeding out and of giving up.
func fade(player: SalientPlayer, delta: float) -> void:
	# A press from before they went down does not count.
	if player.just_pressed(&"jump") or progress > 0.0 and player.is_pressed(&"jump"):
		progress = minf(progress + delta / give_up_time, 1.0)
	else:
		progress = 0.0
	if time_left == 0.0: # another script has set is_downed
		time_left = bleed_out_time
	# It stops short of zero, which stands for a player who is up.
	time_left = maxf(time_left - delta, delta)
	if time_left == delta or progress == 1.0 or player.swimming:
		player.damage(CERTAIN_DEATH)


func crawl(player: SalientPlayer) -> void:
	player.set_stance(SalientPlayer.Stance.PRONE)
	player.set_pressed(&"sprint", false)
	player.jump_factor = 0.0
	player.speed_factor *= crawl_factor
	if player.stance != SalientPlayer.Stance.PRONE: # as in water that is too deep to lie in
		player.speed_factor *= get_rule(&"prone.speed_factor")
	player.weapon_blocked = true
	player.block_use()
	# The ladder has had its turn already. Let go of it, and undo its climb.
	if player.get_int(&"ladder.number") != 0:
		player.set_int(&"ladder.number", 0)
		player.velocity = Vector3.DOWN * get_rule(&"movement.ladder_speed_mps")
	player.manual_movement = false


func get_up(player: SalientPlayer) -> void:
	time_left = 0.0
	progress = 0.0
	player.release_kill_credit()
	player.heal(maxi(revived_health - player.health, 0))


## Players take turns here, so of two who finish in one tick only the first revives.
func _after_weapons(player: SalientPlayer, delta: float) -> void:
	if not can_revive or not player.is_pressed(&"revive") or player.vehicle != null:
		stop_reviving()
		return
	var found := find_patient(player)
	if found == null or patient != null and found != patient:
		stop_reviving()
		return
	if patient == null and not player.take_press(&"revive"):
		return
	patient = found
	progress += delta / (medic_revive_time if is_medic(player) else revive_time)
	if progress >= 1.0:
		patient.set_bool(&"downed.is_downed", false)
		revived.emit(patient)
		stop_reviving()


func stop_reviving() -> void:
	if patient != null:
		patient = null
		progress = 0.0


## Returns the patient if they are still within reach, or else the nearest downed teammate who is, or null.
func find_patient(player: SalientPlayer) -> SalientPlayer:
	var nearest: SalientPlayer = null
	for mate in players_near(player.center, reach, TEAMMATES):
		if not mate.get_bool(&"downed.is_downed") or is_blocked(player.center, mate.center):
			continue
		if mate == patient or nearest == null:
			nearest = mate
	return nearest
