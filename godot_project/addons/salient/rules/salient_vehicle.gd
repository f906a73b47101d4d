# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientVehicle
extends Resource
## One convex hull on sprung wheels, or on a fixed mount.

const _Data := preload("../design/data.gd")

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## The body is the convex hull of these points. The origin is its centre of mass.
@export var hull: Array[Vector3] = [Vector3(-0.9, -0.2, -1.6), Vector3(0.9, -0.2, -1.6), Vector3(-0.9, -0.2, 1.7), Vector3(0.9, -0.2, 1.7), Vector3(-0.9, 0.15, -1.9), Vector3(0.9, 0.15, -1.9), Vector3(-0.9, 0.15, 1.9), Vector3(0.9, 0.15, 1.9), Vector3(-0.9, 0.45, -1.7), Vector3(0.9, 0.45, -1.7), Vector3(-0.9, 0.45, 1.9), Vector3(0.9, 0.45, 1.9)]
## Its mass.
@export_range(50, 100000, 0.001, "suffix:kg") var mass_kg: float = 1200.0
## The damage that wrecks it.
@export_range(1, 65535, 1) var health: int = 700
## Each wheel hangs from its point and reaches suspension_m down. Those in front of the origin steer.
@export var wheels: Array[Vector3] = [Vector3(-0.8, 0.0, -1.25), Vector3(0.8, 0.0, -1.25), Vector3(-0.8, 0.0, 1.25), Vector3(0.8, 0.0, 1.25)]
## How far a wheel reaches down from its point.
@export_range(0.2, 3, 0.001, "suffix:m") var suspension_m: float = 0.75
## The springs' natural frequency.
@export_range(0.8, 3, 0.001, "suffix:Hz") var spring_hz: float = 1.6
## The springs' damping, where 1 is no bounce at all.
@export_range(0.1, 1, 0.001) var damping: float = 0.6
## The tyres' coefficient of friction.
@export_range(0.05, 3, 0.001) var grip: float = 0.9
## How hard the engine pushes it.
@export_range(0, 2000000, 0.001, "suffix:N") var engine_force_n: float = 10000.0
## How hard the brakes hold it back.
@export_range(1, 2000000, 0.001, "suffix:N") var brake_force_n: float = 16000.0
## The fastest that the engine drives it.
@export_range(1, 30, 0.001, "suffix:m/s") var top_speed_mps: float = 18.0
## How far the front wheels turn.
@export_range(0, 60, 0.001, "suffix:°") var steer_deg: float = 32.0
## Where the feet of those aboard are. The first seat drives.
@export var seats: Array[Vector3] = [Vector3(-0.42, 0.0, -0.1), Vector3(0.42, 0.0, -0.1), Vector3(-0.42, 0.0, 1.05), Vector3(0.42, 0.0, 1.05)]
## A collision does no harm up to this speed.
@export_range(0, 100, 0.001, "suffix:m/s") var safe_impact_mps: float = 5.0
## What each 1 m/s beyond safe_impact_mps takes from the vehicle.
@export_range(0, 1000, 1) var crash_damage: int = 20
## What each 1 m/s beyond safe_impact_mps takes from a player who is hit.
@export_range(0, 1000, 1) var run_over_damage: int = 20
## The projectile whose explosion it has when destroyed.
@export var explodes_as: String = "grenade"
## How long its wreck stays, after which one from the map is back at its spawn.
@export_range(0, 3600, 0.001, "suffix:s") var wreck_s: float = 12.0
## How long it may stand empty, away from its spawn, before it is taken back.
@export_range(1, 86400, 0.001, "suffix:s") var abandon_s: float = 45.0
## Whether it is a mount for guns, which never moves. It then needs no wheels.
@export var fixed: bool = false
## Whether it steers by tracks, and so can turn on the spot. steer_deg then does nothing.
@export var tracked: bool = false
## How fast its tracks turn it.
@export_range(1, 180, 0.001, "suffix:°/s") var turn_dps: float = 45.0
## What is taken off the damage of each bullet, blow or blast that meets its front.
@export_range(0, 60000, 1) var armour_front: int = 0
## The same for either side.
@export_range(0, 60000, 1) var armour_side: int = 0
## The same for its rear.
@export_range(0, 60000, 1) var armour_rear: int = 0
## The same for its top.
@export_range(0, 60000, 1) var armour_top: int = 0
## The same for its underside.
@export_range(0, 60000, 1) var armour_bottom: int = 0
## The seats, numbered from 0, whose players cannot be hit, fire no weapon of their own, and are not drawn.
@export var enclosed_seats: Array[int] = []
## The guns that its seats work. The tank's turret explains their keys.
@export var turrets: Array[SalientTurret] = _Data.entries(SalientTurret, [
])
