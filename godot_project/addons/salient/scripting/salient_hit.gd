# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientHit
extends RefCounted
## Where a ray or a shape stopped.

## Whether it met anything. Read-only.
var found: bool

## The end of the ray, the centre of the sphere or the feet of the capsule, where it stopped. Read-only.
var position: Vector3

## That of what it met. Read-only.
var normal: Vector3

## How far it went. Read-only.
var distance: float

## The player that it met, or null. Read-only.
var player: SalientPlayer

## The entity that it met, or null. Read-only.
var entity: SalientEntity

## The part of that player. Read-only.
var zone: SalientPlayer.Zone

## The rules' name for the surface that it met, or &"" for a player or nothing. Read-only.
var surface: StringName
