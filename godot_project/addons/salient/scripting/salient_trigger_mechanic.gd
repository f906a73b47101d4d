# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientTriggerMechanic
extends SalientMechanicBase
## What some of the map's triggers do, such as a jump pad or a pickup. It is predicted.
##
## jump_pad.gd is for the triggers whose names start with JumpPad or jump_pad, unless the constant TRIGGERS lists names,
## which may hold * and ?. If it has variables, each trigger has its own copy, in an entity at its centre. A trigger's
## value in the map takes the place of the export of that name, and the value mechanic names its script.

## The name that this trigger has in the map. Read-only.
var trigger_name: StringName

## Its centre. Read-only.
var trigger_position: Vector3

## The size of its box. Read-only.
var trigger_size: Vector3

## The level unit vector that it faces. Read-only.
var trigger_forward: Vector3


## A living player has come into the trigger.
func _on_entered(player: SalientPlayer) -> void:
	pass


## Runs in each tick for each player in it.
func _on_inside(player: SalientPlayer, delta: float) -> void:
	pass


## A living player has left it.
func _on_left(player: SalientPlayer) -> void:
	pass


## Runs in each tick, before the players move.
func _on_tick(delta: float) -> void:
	pass


## Whether the map has a value of that name for this trigger. The export of that name then has it.
func has_trigger_value(export_name: StringName) -> bool:
	return bool()
