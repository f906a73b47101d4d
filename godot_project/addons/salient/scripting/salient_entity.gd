# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientEntity
extends RefCounted
## Anything in the match that is not a player.
##
## A mechanic sets the properties of the entity that its hook is for, or of one that it has just spawned, and reaches
## others through the methods. An entity that is gone, or that a client's prediction lacks, reads as zeros.

## The id that Godot's NetEntity has. Read-only.
var id: int

## False for an entity that is gone. Read-only.
var exists: bool

## The name of its mechanic, or projectile, vehicle, buildable, destructible or mover. Read-only.
var kind: StringName

## Its centre. Only a mechanic can set it.
var position: Vector3

## In metres a second. A static entity keeps none. Only a mechanic can set it.
var velocity: Vector3

## In radians, as a node's rotation.y. Only a mechanic can set it.
var yaw: float

## The unit vector that it faces. Read-only.
var forward: Vector3

## Whether it lies still. Read-only.
var resting: bool

## Read-only.
var health: int

## That of its owner, or 0. Only a mechanic can set it.
var team: int

## Who spawned, threw or built it, or null. Its kills are theirs. Only a mechanic can set it.
var owner_player: SalientPlayer

## The seconds that are left of its lifetime, or 0 if it lasts. Only a mechanic can set it.
var time_left: float


## Takes health at the end of the tick, on the server. A mechanic's damage follows the rule of friendly fire, and is
## credited to the hook's player, or to the owner of its entity.
func damage(amount: int) -> void:
	pass


## Gives health back, up to what it starts with, on the server.
func heal(amount: int) -> void:
	pass


## Adds to the velocity, when the hook has returned.
func push(impulse: Vector3) -> void:
	pass


## Whether it is of a kind, whose name is checked.
func is_kind(kind_name: StringName) -> bool:
	return bool()


## Deletes it, with no event.
func remove() -> void:
	pass


## Sends a door or a lift to its open or its closed end.
func set_open(open: bool) -> void:
	pass


## Returns a variable of any mechanic, named as in &"mine.armed". A client reads 0 for one that it is not shown.
func get_bool(variable: StringName) -> bool:
	return bool()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_bool(variable: StringName, value: bool) -> void:
	pass


## Returns a variable of any mechanic, named as in &"mine.armed". A client reads 0 for one that it is not shown.
func get_int(variable: StringName) -> int:
	return int()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_int(variable: StringName, value: int) -> void:
	pass


## Returns a variable of any mechanic, named as in &"mine.armed". A client reads 0 for one that it is not shown.
func get_float(variable: StringName) -> float:
	return float()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_float(variable: StringName, value: float) -> void:
	pass


## Returns a variable of any mechanic, named as in &"mine.armed". A client reads 0 for one that it is not shown.
func get_vector3(variable: StringName) -> Vector3:
	return Vector3()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_vector3(variable: StringName, value: Vector3) -> void:
	pass


## Takes health away, and credits a kill to the attacker. Only a mode can call it.
func damage_by(attacker: SalientPlayer, amount: int) -> void:
	pass
