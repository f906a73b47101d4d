# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientMechanicBase
extends SalientScript
## What every mechanic can ask of the world, and do to it.
##
## Extend [SalientMechanic], [SalientEntityMechanic], [SalientTriggerMechanic] or [SalientMatchMechanic]. Godot never
## calls a mechanic's hooks: Salient's own compiler runs them, on the server and in each client's prediction.

## How many ticks there are in a second.
const TICK_RATE: int = 60

## In a query's mask: the level's own triangles.
const TERRAIN: int = 1

## In a query's mask: vehicles, doors, lifts, destructibles and solid entities.
const SOLIDS: int = 2

## In a query's mask: the other entities.
const NON_SOLIDS: int = 4

## In a query's mask: the living players of other teams.
const ENEMIES: int = 8

## In a query's mask: the living players of the same team. An entity's owner is one.
const TEAMMATES: int = 16

## In a query's mask: meet things where they are, and not where the player saw them.
const PRESENT: int = 32

## The mask of what stops a player.
const OBSTACLES: int = 3

## The mask of what a weapon can hit.
const TARGETS: int = 15

## The number of the tick that is being simulated. After 828 days it starts again at 0. Read-only.
var tick: int

## False in a client's prediction. Read-only.
var on_server: bool


## Returns the first thing of a mask along a motion of up to 2,000 m. The mask is OBSTACLES unless it is given. The
## queries of a player's hook are lag compensated, and never meet that player.
func raycast(from: Vector3, motion: Vector3, mask: int = 3) -> SalientHit:
	return null


## As raycast(), for a sphere of up to 2 m that moves up to 64 m, as for a blow. The mask is TARGETS unless it is given.
func sphere_cast(from: Vector3, motion: Vector3, radius: float, mask: int = 15) -> SalientHit:
	return null


## Returns where an upright capsule that moves up to 64 m first touches the level or a solid.
func capsule_cast(feet: Vector3, motion: Vector3, radius: float, height: float) -> SalientHit:
	return null


## Whether an upright capsule is clear of the level and of every solid.
func capsule_fits(feet: Vector3, radius: float, height: float) -> bool:
	return bool()


## Whether the level or a solid is between two points.
func is_blocked(from: Vector3, to: Vector3) -> bool:
	return bool()


## Returns the other living players who reach into a sphere of up to 500 m, nearest first, walls or not. Give ENEMIES or
## TEAMMATES for only those.
func players_near(center: Vector3, radius: float, mask: int = 24) -> Array[SalientPlayer]:
	return []


## As players_near(), for entities. Give SOLIDS or NON_SOLIDS for only those.
func entities_near(center: Vector3, radius: float, mask: int = 6) -> Array[SalientEntity]:
	return []


## Returns all players, living or dead. A prediction has only the nearest. Not for a player's _before_move() or
## _after_move().
func get_players() -> Array[SalientPlayer]:
	return []


## Returns the entities of a kind. A prediction has only those nearby.
func get_entities(kind: StringName) -> Array[SalientEntity]:
	return []


## Returns the centre of the map's trigger with exactly this name, such as the exit of a teleporter.
func get_trigger_position(name_in_map: StringName) -> Vector3:
	return Vector3()


## Returns how far a point is under the surface of water, or 0.
func get_water_depth(point: Vector3) -> float:
	return float()


## Whether smoke hides one point from another.
func is_in_smoke(from: Vector3, to: Vector3) -> bool:
	return bool()


## Returns a number of the engine's rules, named as in &"movement.gravity_mps2". A bool is 0 or 1.
func get_rule(key: StringName) -> float:
	return float()


## Returns a number of one of the rules' weapons, such as &"spare_rounds", or 0 if there is no such weapon.
func get_weapon_rule(key: StringName, weapon_name: StringName) -> float:
	return float()


## Adds an entity that stands on a point, at the end of the tick, for the hook's player or the owner of its entity. Set
## the result's properties and variables at once: it has no id yet, so it cannot be kept.
func spawn(kind: StringName, ground: Vector3, yaw: float = 0.0) -> SalientEntity:
	return null


## Whether such an entity would overlap no player, solid or wall. Not for a player's _before_move() or _after_move().
func has_room_for(kind: StringName, ground: Vector3, yaw: float = 0.0) -> bool:
	return bool()


## Sets off a blast of up to 50 m, as a grenade does. Its damage to entities is the same as to players, unless it is
## given.
func explode(center: Vector3, radius: float, damage: int, structure_damage: int = -1) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_bool(variable: StringName) -> bool:
	return bool()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_bool(variable: StringName, value: bool) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_int(variable: StringName) -> int:
	return int()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_int(variable: StringName, value: int) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_float(variable: StringName) -> float:
	return float()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_float(variable: StringName, value: float) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_vector3(variable: StringName) -> Vector3:
	return Vector3()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_vector3(variable: StringName, value: Vector3) -> void:
	pass
