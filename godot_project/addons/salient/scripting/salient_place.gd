# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientPlace
extends RefCounted
## One of the map's triggers, sectors or spawn points, as a mode sees it.

## Its name in the map. A spawn point may have none. Read-only.
var name: StringName

## Where a player would stand: a spawn point, or the ground below the centre of a box. Read-only.
var position: Vector3

## The centre of its box. Read-only.
var center: Vector3

## The size of its box, which is zero for a spawn point. Read-only.
var size: Vector3

## How it is turned, in radians. Read-only.
var yaw: float

## The team of a spawn point, or 0 for any. Read-only.
var team: int

## A sector's position in the line of sectors, rising from team 1's end. Read-only.
var order: int


## Returns whether a point is in the box of this trigger or sector.
func contains(point: Vector3) -> bool:
	return bool()


## Returns the living players in this trigger or sector, or those of one team.
func get_players(of_team: int = 0) -> Array[SalientPlayer]:
	return []


## Returns one of the values that the map has for this trigger: a float, a bool, a StringName or a Vector3.
func get_value(value_name: StringName, otherwise: Variant = null) -> Variant:
	return null


## Shows it on every HUD as a sector, with its owner and any capture; 0 is no team. Up to 12 are shown, in the order of
## the first calls.
func show_as_sector(owner_team: int, taking_team: int = 0, percent: int = 0, locked: bool = false) -> void:
	pass
