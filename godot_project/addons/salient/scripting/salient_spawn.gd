# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientSpawn
extends RefCounted
## Where a player spawns. [method SalientMode.make_spawn] makes one.

## Where their feet are. Read-only.
var position: Vector3

## Where they face, in radians. Read-only.
var yaw: float
