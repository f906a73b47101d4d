# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientPlayer
extends RefCounted
## A player, as mechanics and modes see one.
##
## A mechanic sets the properties of the player that its hook is for, and reaches others through the methods. A player
## who has left, or whom a client's prediction lacks, reads as zeros.

## How a player holds their body.
enum Stance { STANDING, CROUCHING, PRONE }

## A part of the body.
enum Zone { TORSO, HEAD, LIMB }

## What dealt a damage.
enum Cause { BULLET, BLAST, FALL, VEHICLE, MODE, MECHANIC, DROWNING, MELEE }

## How many weapons a player can carry.
const SLOTS: int = 6

## The slot of the gun of a player's seat. It can be given ammunition, but no other weapon.
const GUN_SLOT: int = 6

## The same on the server and in every client, and never another player's. Read-only.
var id: int

## False for a player who has left. Read-only.
var exists: bool

## Read-only.
var alive: bool

## Read-only.
var health: int

## What the rules give a player at the start of a life. Read-only.
var max_health: int

## From 1. In a free-for-all it is the same for all, so compare with [method is_ally]. Read-only.
var team: int

## Where the feet are. Setting it passes through walls; see [method move_by]. Only a mechanic can set it.
var position: Vector3

## The middle of the body. Read-only.
var center: Vector3

## In metres a second. Only a mechanic can set it.
var velocity: Vector3

## Where the player sees and shoots from. Read-only.
var eye_position: Vector3

## The unit vector along which the player looks, recoil included. Read-only.
var aim_direction: Vector3

## The level unit vector that the player faces. Read-only.
var forward: Vector3

## The level unit vector to the player's right. Read-only.
var right: Vector3

## In radians, as a node's rotation.y. Read-only.
var yaw: float

## In radians, and positive upward. Read-only.
var pitch: float

## Only a mechanic can set it.
var on_floor: bool

## Read-only.
var sprinting: bool

## Read-only.
var stance: SalientPlayer.Stance

## The one that the player sits in, or null. Read-only.
var vehicle: SalientEntity

## Their place in that vehicle, from 0. Read-only.
var seat: int

## Whether that seat is one that no shot can reach. Read-only.
var enclosed: bool

## Whether they work its turret. [member weapon] and its ammunition are then the gun's. Read-only.
var on_gun: bool

## The unit vector along which that turret points, or else [member aim_direction]. Read-only.
var gun_direction: Vector3

## The entity that the player stands on, or null. Read-only.
var carrier: SalientEntity

## From -1, all the way to the left, to 1. Read-only.
var lean: float

## Read-only.
var swimming: bool

## How far the feet are under water, or 0. Read-only.
var water_depth: float

## The seconds for which the player can still stay under water. Read-only.
var breath: float

## The rules' name for what the player stands on or wades in, or &"" in the air. Read-only.
var surface: StringName

## The name that the rules give to what the player holds. Read-only.
var weapon: StringName

## The name of the rules' loadout that this life began with. Read-only.
var loadout: StringName

## The slot of that weapon, from 0. Read-only.
var weapon_slot: int

## In the magazine of that weapon. Only a mechanic can set it.
var rounds: int

## Carried for that weapon. Only a mechanic can set it.
var spare_rounds: int

## Read-only.
var reloading: bool

## How far the sights are up, from 0 to 1. Read-only.
var aimed: float

## Keeps the player from aiming and firing in this tick. Only a mechanic can set it.
var weapon_blocked: bool

## The move axes, each from -1 to 1: x to the right, and y forward. Only a mechanic can use it. Read-only.
var move_input: Vector2

## Where the move axes point in the world, at most one unit long. Only a mechanic can use it. Read-only.
var wish_direction: Vector3

## Whether the player has jumped off the ground in this tick, from _after_move() on. Only a mechanic can use it.
## Read-only.
var jumped: bool

## How fast the player hit the ground in this tick, from _after_move() on, or 0. Only a mechanic can use it. Read-only.
var landing_speed: float

## Whether the player has spent a round or struck a blow in this tick, in _after_weapons(). Only a mechanic can use it.
## Read-only.
var just_fired: bool

## Scales the top speed in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics add up.
## Only a mechanic can use it.
var speed_factor: float

## Scales the acceleration in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics add
## up. Only a mechanic can use it.
var acceleration_factor: float

## Scales the jump in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics add up. Only a
## mechanic can use it.
var jump_factor: float

## Scales gravity in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics add up. Only a
## mechanic can use it.
var gravity_factor: float

## Scales the damage of a fall in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics
## add up. Only a mechanic can use it.
var fall_damage_factor: float

## Set it in _before_move() to leave the velocity as it is for this tick, with no steering, friction, jump or gravity.
## Only a mechanic can use it.
var manual_movement: bool

## The name that they chose. Only a mode can use it. Read-only.
var player_name: String

## Whether the server plays them. Only a mode can use it. Read-only.
var is_bot: bool

## The same on each of their visits, or empty for the server's bots. Only a mode can use it. Read-only.
var identity: String

## Their id in the lobby, or empty without a ticket. Only a mode can use it. Read-only.
var account: String

## The same for those who queued together, or empty. Only a mode can use it. Read-only.
var party: String

## Set for one who left this match and came back, until they spawn. Only a mode can use it. Read-only.
var rejoined: bool

## Their points. Only a mode can use it. Read-only.
var score: int

## Their kills. Only a mode can use it. Read-only.
var kills: int

## Their deaths. Only a mode can use it. Read-only.
var deaths: int

## The loadout that they ask for. Only a mode can use it. Read-only.
var wanted_loadout: StringName

## The spawn on offer that they ask for, or empty. Only a mode can use it. Read-only.
var wanted_spawn: StringName


## Whether a button is down: fire, jump, sprint, reload, crouch, prone, aim, use, lean_left, lean_right, switch_seat, or
## one in the constant BUTTONS of any mechanic. Only a mechanic can call it.
func is_pressed(button: StringName) -> bool:
	return bool()


## Whether a button went down in this tick. Only a mechanic can call it.
func just_pressed(button: StringName) -> bool:
	return bool()


## Whether a button went up in this tick. Only a mechanic can call it.
func just_released(button: StringName) -> bool:
	return bool()


## Whether a button is down and its press has had no effect yet. If so the press is used up, for the engine and all
## mechanics, until the button is released. Only a mechanic can call it.
func take_press(button: StringName) -> bool:
	return bool()


## Presses or releases a button in place of the player, for the rest of this tick. Call it in _before_move(). Only a
## mechanic can call it.
func set_pressed(button: StringName, down: bool) -> void:
	pass


## Returns an axis in the constant AXES, from -1 to 1. Only a mechanic can call it.
func get_axis(axis: StringName) -> float:
	return float()


## Asks for a stance in place of the player's buttons, in _before_move(). They still need room for it. Only a mechanic
## can call it.
func set_stance(wanted: SalientPlayer.Stance) -> void:
	pass


## Moves the player at once by up to 64 m, sliding along what is in the way. Only a mechanic can call it.
func move_by(offset: Vector3) -> void:
	pass


## Whether the player could get to a point nearby with no wall in between. Not for _before_move() or _after_move(). Only
## a mechanic can call it.
func can_reach(feet: Vector3) -> bool:
	return bool()


## In _after_weapons(), returns how near each enemy shot of this tick came to the player's eye, of those that missed
## within a radius. Only the server knows of any. Only a mechanic can call it.
func get_near_misses(radius: float) -> Array[float]:
	return []


## Kicks the aim by angles in radians, from which it recovers as from a shot. Only a mechanic can call it.
func add_recoil(up: float, left: float = 0.0) -> void:
	pass


## Takes health at the end of the tick, on the server. A mechanic's damage follows the rule of friendly fire, and is
## credited to the hook's player, or to the owner of its entity.
func damage(amount: int, zone: SalientPlayer.Zone = 0 as SalientPlayer.Zone) -> void:
	pass


## Gives health back, up to what it starts with, on the server.
func heal(amount: int) -> void:
	pass


## Adds to the velocity, when the hook has returned.
func push(impulse: Vector3) -> void:
	pass


## Whether both are on one team. In a free-for-all, a player is only their own ally.
func is_ally(other: SalientPlayer) -> bool:
	return bool()


## Returns the weapon in a slot, or &"".
func get_weapon(slot: int) -> StringName:
	return StringName()


## Returns what is in the magazine of the weapon in a slot.
func get_rounds(slot: int) -> int:
	return int()


## Returns what the player carries for the weapon in a slot.
func get_spare_rounds(slot: int) -> int:
	return int()


## Keeps the use key from acting on the next tick, as on a door or a vehicle. Call it in each tick for as long as that
## lasts. Only a mechanic can call it.
func block_use() -> void:
	pass


## Puts a living player's feet at a point, at rest. They face a yaw, or by default as they did.
func teleport(to: Vector3, facing: float = INF) -> void:
	pass


## Puts one of the rules' weapons in a slot, from 0, with full ammunition.
func give_weapon(weapon_name: StringName, slot: int) -> void:
	pass


## Empties a slot, unless it has the player's only weapon.
func take_weapon(slot: int) -> void:
	pass


## Adds spare rounds to a slot, up to what its weapon starts with.
func give_ammo(slot: int, amount: int) -> void:
	pass


## In _on_hurt() or _on_lethal_damage(), promises this player's kill to the attacker, with their weapon, however the
## player then dies or if they leave, unless another player destroys their vehicle. It does nothing if no other player
## dealt the damage. Only a mechanic can call it.
func hold_kill_credit() -> void:
	pass


## Takes back what hold_kill_credit() has promised. Only a mechanic can call it.
func release_kill_credit() -> void:
	pass


## Returns a variable of any mechanic, named as in &"grapple.hooked". A client reads 0 for one that it is not shown.
func get_bool(variable: StringName) -> bool:
	return bool()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_bool(variable: StringName, value: bool) -> void:
	pass


## Returns a variable of any mechanic, named as in &"grapple.hooked". A client reads 0 for one that it is not shown.
func get_int(variable: StringName) -> int:
	return int()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_int(variable: StringName, value: int) -> void:
	pass


## Returns a variable of any mechanic, named as in &"grapple.hooked". A client reads 0 for one that it is not shown.
func get_float(variable: StringName) -> float:
	return float()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_float(variable: StringName, value: float) -> void:
	pass


## Returns a variable of any mechanic, named as in &"grapple.hooked". A client reads 0 for one that it is not shown.
func get_vector3(variable: StringName) -> Vector3:
	return Vector3()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_vector3(variable: StringName, value: Vector3) -> void:
	pass


## Adds to their score. Only a mode can call it.
func add_score(points: int) -> void:
	pass


## Moves them to a team. That ends their life and counts as no death; follow it with [method respawn], or they wait.
## Only a mode can call it.
func set_team(new_team: int) -> void:
	pass


## Starts a new life for them now, living or dead, at their usual spawn. Only a mode can call it.
func respawn() -> void:
	pass


## Starts a new life for them now at a place, facing a yaw, with a loadout or that which they want. Only a mode can call
## it.
func spawn_at(feet: Vector3, facing: float = 0.0, loadout_name: StringName = &"") -> void:
	pass


## Replaces all that they carry with 1 to 6 of the rules' weapons, until their next life. Only a mode can call it.
func set_weapons(weapons: Array[StringName]) -> void:
	pass


## Sets the rounds in a slot's magazine and the spare ones, each up to what that weapon starts with. Only a mode can
## call it.
func set_ammo(slot: int, loaded: int, spare: int) -> void:
	pass


## Shows a line of chat to them alone. Only a mode can call it.
func say(text: String) -> void:
	pass


## Sends a game message to them alone. Text goes as UTF-8, a PackedByteArray as it is, and any other value as JSON for
## [method JSON.to_native]. Only a mode can call it.
func send(message: StringName, data: Variant = "") -> void:
	pass


## Sends bots to one place, which replaces this player's goals, which come before their team's. Their clients are told
## of it, so a HUD can draw it. Only a mode can call it.
func set_goal(point: Vector3, radius: float = 1.0) -> void:
	pass


## Adds to this player's goals, which come before their team's. There may be 8, and one of weight 2 gets twice the bots
## of one of weight 1. Only a mode can call it.
func add_goal(point: Vector3, radius: float = 1.0, weight: int = 1) -> void:
	pass


## Removes this player's goals, which come before their team's. Only a mode can call it.
func clear_goals() -> void:
	pass


## Puts them in a voice channel, where they hear those of the same group, from 1 to 1,000. Only a mode can call it.
func join_voice(channel: StringName, group: int = 1) -> void:
	pass


## Takes them out of a voice channel, even a built-in one. Only a mode can call it.
func leave_voice(channel: StringName) -> void:
	pass


## Undoes [method join_voice] and [method leave_voice], so that the channel's members decide again. Only a mode can call
## it.
func reset_voice(channel: StringName) -> void:
	pass


## Sets whether they may only listen on a voice channel. Only a mode can call it.
func set_voice_listen_only(channel: StringName, listen_only: bool) -> void:
	pass


## Takes health away, and credits a kill to the attacker. Only a mode can call it.
func damage_by(attacker: SalientPlayer, amount: int) -> void:
	pass
