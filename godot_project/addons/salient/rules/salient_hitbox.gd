# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientHitbox
extends Resource
## A capsule that bullets hit. It turns with the player.

## The part of the body, which decides what damage is multiplied by.
@export_enum("torso", "head", "limb") var zone: String = "head"
## The centre of one end, relative to the feet.
@export_custom(PROPERTY_HINT_RANGE, "-4,4,0.001,suffix:m") var from: Vector3 = Vector3(0.0, 1.64, 0.0)
## The centre of the other end.
@export_custom(PROPERTY_HINT_RANGE, "-4,4,0.001,suffix:m") var to: Vector3 = Vector3(0.0, 1.67, 0.0)
## Half of its thickness.
@export_range(0.01, 1, 0.001, "suffix:m") var radius_m: float = 0.13
