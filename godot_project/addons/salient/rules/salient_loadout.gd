# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientLoadout
extends Resource
## What a player spawns with. Players start with the first.

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## The names of its weapons, in the order of their slots.
@export var weapons: Array[String] = ["rifle", "grenade", "sandbags"]
