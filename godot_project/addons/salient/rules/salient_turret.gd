# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientTurret
extends Resource
## The guns that the player in one seat aims and fires.

const _Data := preload("../design/data.gd")

## The seat, numbered from 0, whose player aims and fires it.
@export_range(0, 7, 1) var seat: int = 1
## The point of the vehicle that it turns about.
@export_custom(PROPERTY_HINT_RANGE, "-8,8,0.001,suffix:m") var pivot: Vector3 = Vector3(0.0, 0.95, 0.0)
## Its body, for bullets and projectiles: the convex hull of these points about the pivot. It may have none.
@export var hull: Array[Vector3] = [Vector3(-1.1, -0.4, -1.1), Vector3(1.1, -0.4, -1.1), Vector3(-1.1, -0.4, 1.4), Vector3(1.1, -0.4, 1.4), Vector3(-0.9, 0.45, -0.9), Vector3(0.9, 0.45, -0.9), Vector3(-0.9, 0.45, 1.3), Vector3(0.9, 0.45, 1.3)]
## Half the thickness of each barrel, from the pivot to its muzzle. With 0, nothing hits the barrels.
@export_range(0, 0.5, 0.001, "suffix:m") var barrel_radius_m: float = 0.08
## The middle of its arc, where it starts: 0 is forward, and 90 is to the left.
@export_range(-180, 180, 0.001, "suffix:°") var facing_deg: float = 0.0
## The width of that arc. With 360 it turns freely.
@export_range(1, 360, 0.001, "suffix:°") var arc_deg: float = 360.0
## How far above the vehicle's level its guns can point.
@export_range(-85, 85, 0.001, "suffix:°") var up_deg: float = 25.0
## How far below that level they can point.
@export_range(-85, 85, 0.001, "suffix:°") var down_deg: float = 10.0
## How fast it turns.
@export_range(1, 3600, 0.001, "suffix:°/s") var traverse_dps: float = 40.0
## How fast its guns rise and fall.
@export_range(1, 3600, 0.001, "suffix:°/s") var elevate_dps: float = 25.0
## Its weapons, in the order of their slots. A muzzle is relative to the pivot, and turns with the aim.
@export var guns: Array[SalientGun] = _Data.entries(SalientGun, [
	{"muzzle":[0,0,-3.8],"weapon":"tank_cannon"},
	{"muzzle":[0.17,0.1,-1.4],"weapon":"coaxial_gun"},
])
