# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientGun
extends Resource
## A weapon on a turret.

## The name of one of the rules' weapons.
@export var weapon: String = "tank_cannon"
## The tip of its barrel, relative to the turret's pivot.
@export_custom(PROPERTY_HINT_RANGE, "-8,8,0.001,suffix:m") var muzzle: Vector3 = Vector3(0.0, 0.0, -3.8)
