# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientProjectile
extends Resource
## A grenade or a rocket.

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## The speed at launch.
@export_range(1, 300, 0.001, "suffix:m/s") var speed_mps: float = 20.0
## Its size, for collisions.
@export_range(0.02, 0.1, 0.001, "suffix:m") var radius_m: float = 0.06
## What the match's gravity is multiplied by.
@export_range(0, 4, 0.001) var gravity_factor: float = 0.7
## It explodes after this long.
@export_range(0.1, 120, 0.001, "suffix:s") var fuse_s: float = 3.0
## Whether it also explodes on touching anything.
@export var impact: bool = false
## The share of its speed that a bounce keeps, away from the surface.
@export_range(0, 1, 0.001) var bounce: float = 0.35
## The share of its speed that a bounce keeps, along the surface.
@export_range(0, 1, 0.001) var slide: float = 0.7
## The damage to a player at the centre of the blast.
@export_range(0, 10000, 1) var damage: int = 160
## The damage to a vehicle or a structure there.
@export_range(0, 60000, 1) var structure_damage: int = 250
## Damage falls evenly to nothing at this distance. Cover stops it.
@export_range(0.1, 50, 0.001, "suffix:m") var blast_m: float = 7.0
## The speed that the blast adds to a player at its centre.
@export_range(0, 50, 0.001, "suffix:m/s") var knockback_mps: float = 0.0
## What the damage to the player who launched it is multiplied by.
@export_range(0, 1, 0.001) var self_damage_factor: float = 1.0
## The share of that player's own velocity that it starts with.
@export_range(0, 1, 0.001) var inherit_factor: float = 1.0
## Whether it leaves from a passenger's seat as they saw it, and with impact also meets others where its owner sees them.
@export var lag_compensated: bool = true
## The radius of the smoke that it leaves, or 0 for none. With smoke, and no damage or knockback, it does not explode.
@export_range(0, 30, 0.001, "suffix:m") var smoke_m: float = 0.0
## How long that smoke lasts.
@export_range(1, 600, 0.001, "suffix:s") var smoke_s: float = 25.0
