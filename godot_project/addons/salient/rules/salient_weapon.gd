# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientWeapon
extends Resource
## Anything that a player holds and fires: a gun, something to throw, or something to build.

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## The projectile that it throws or fires. With neither this nor builds, it fires bullets.
@export var launches: String = ""
## The buildable that it puts down.
@export var builds: String = ""
## A bullet's damage to a torso.
@export_range(0, 10000, 1) var damage: int = 30
## A bullet's damage to a vehicle or a structure.
@export_range(0, 60000, 1) var structure_damage: int = 4
## How far a bullet flies.
@export_range(1, 2000, 0.001, "suffix:m") var range_m: float = 400.0
## Damage falls evenly from this distance to falloff_end_m.
@export_range(0, 2000, 0.001, "suffix:m") var falloff_start_m: float = 60.0
## The distance at which damage has fallen to falloff_factor of itself.
@export_range(0, 2000, 0.001, "suffix:m") var falloff_end_m: float = 250.0
## The share of its damage that a bullet keeps beyond falloff_end_m.
@export_range(0, 1, 0.001) var falloff_factor: float = 0.6
## The fastest that it fires.
@export_range(6, 3600, 0.001) var rounds_per_minute: float = 600.0
## Whether holding the trigger keeps firing.
@export var automatic: bool = true
## Rounds between reloads.
@export_range(1, 255, 1) var magazine: int = 30
## Rounds carried beyond the magazine.
@export_range(0, 65535, 1) var spare_rounds: int = 240
## How long a reload takes.
@export_range(0, 60, 0.001, "suffix:s") var reload_s: float = 2.2
## From switching to this weapon until it can fire.
@export_range(0, 10, 0.001, "suffix:s") var draw_s: float = 0.5
## How long it takes to aim down the sights.
@export_range(0, 10, 0.001, "suffix:s") var aim_s: float = 0.2
## The camera's magnification while aiming.
@export_range(1, 20, 0.001) var aim_zoom: float = 1.5
## What the walking speed is multiplied by while aiming.
@export_range(0, 1, 0.001) var aim_speed_factor: float = 0.6
## Half the width of the cone that rounds leave in, from the hip.
@export_range(0, 30, 0.001, "suffix:°") var spread_deg: float = 1.2
## Half the width of that cone while aiming.
@export_range(0, 30, 0.001, "suffix:°") var aim_spread_deg: float = 0.15
## The most that one round kicks the aim up.
@export_range(0, 15, 0.001, "suffix:°") var recoil_up_deg: float = 0.6
## The most that one round kicks the aim to either side.
@export_range(0, 15, 0.001, "suffix:°") var recoil_side_deg: float = 0.3
## How fast recoil wears off.
@export_range(0.5, 360, 0.001, "suffix:°/s") var recoil_recovery_dps: float = 3.5
## How many bullets each round has, as in a shotgun. Each does the whole damage.
@export_range(1, 32, 1) var pellets: int = 1
## Half the width of the cone that several pellets fill, round the direction that spread has given the shot.
@export_range(0, 30, 0.001, "suffix:°") var pellet_spread_deg: float = 3.0
## How many rounds one pull of the trigger fires.
@export_range(1, 32, 1) var burst_rounds: int = 1
## The least time from the last round of a burst to the first of the next.
@export_range(0, 10, 0.001, "suffix:s") var burst_pause_s: float = 0.0
## The speed that each bullet or blow adds to a player whom it hits.
@export_range(0, 50, 0.001, "suffix:m/s") var knockback_mps: float = 0.0
## Whether reloading takes nothing from the spare rounds. With a reload_s of 0, the magazine never empties.
@export var endless_ammo: bool = false
## Whether it strikes what is within range_m, and has no ammunition.
@export var melee: bool = false
## How wide such a blow is.
@export_range(0, 2, 0.001, "suffix:m") var melee_width_m: float = 0.6
## Above 0, its bullets take time to fly, and drop. With 0 they are rays, which hit at once.
@export_range(0, 2000, 0.001, "suffix:m/s") var muzzle_speed_mps: float = 0.0
## The downward acceleration of a bullet that flies.
@export_range(0, 100, 0.001, "suffix:m/s²") var drop_mps2: float = 9.81
## How much wood a bullet can pass through. Each of the surfaces says how it compares with wood.
@export_range(0, 4, 0.001, "suffix:m") var penetration_m: float = 0.0
