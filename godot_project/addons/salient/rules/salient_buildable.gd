# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientBuildable
extends Resource
## A solid box that a player puts down.

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## Its width, height and depth.
@export_custom(PROPERTY_HINT_RANGE, "0.1,8,0.001,suffix:m") var size_m: Vector3 = Vector3(2.0, 1.0, 0.5)
## The damage that destroys it.
@export_range(1, 65535, 1) var health: int = 500
## Whether the builder's team spawns beside it.
@export var spawns: bool = false
## How many one player can have; building another removes their oldest.
@export_range(1, 64, 1) var limit: int = 3
## It is removed after this long.
@export_range(1, 86400, 0.001, "suffix:s") var lifetime_s: float = 120.0
