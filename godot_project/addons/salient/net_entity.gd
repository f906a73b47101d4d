class_name NetEntity
extends Node3D
## Anything in the match that is neither a player nor the map's triangles, as a [NetClient] shows it.
##
## It is at the entity's centre, and the scene that you assign for it becomes its child. What the
## local player rides or has launched is predicted, and other vehicles are a moment behind. The node
## is freed when the entity is gone or far away. Only [NetClient] makes these nodes and sets their
## properties.

## The values of [member kind].
enum Kind {
	PROJECTILE = SalientLink.ENTITY_PROJECTILE, ## A grenade or a rocket. It faces the way that it flies.
	VEHICLE = SalientLink.ENTITY_VEHICLE, ## Something to ride.
	BUILDABLE = SalientLink.ENTITY_BUILDABLE, ## Something that a player has put down.
	DESTRUCTIBLE = SalientLink.ENTITY_DESTRUCTIBLE, ## A part of the map that can be destroyed.
	MOVER = SalientLink.ENTITY_MOVER, ## A door, a lift or a bridge.
}

## The id that signals use. That of something you launch or build changes when the server confirms it.
var id: int = 0
## What kind of entity it is.
var kind: Kind = Kind.PROJECTILE
## Its name in the rules, such as [code]jeep[/code]; in the map for movers and destructibles.
var variant: String = ""
## Its team, or 0 if it has none.
var team: int = 0
## In metres a second, on the world's axes.
var velocity := Vector3.ZERO
## Its health, from 0 to 1. A vehicle at 0 is a wreck, and an entity that cannot be damaged is at 1.
var health_share: float = 1.0
## The box that it fills, in its own space.
var bounds := AABB()
## Its colour in the map, for a mover or a destructible. Otherwise white.
var color := Color.WHITE
## Where each tyre of a vehicle meets the ground at rest, in its own space.
var wheels := PackedVector3Array()
## Where the feet of each rider of a vehicle are, in its own space.
var seats := PackedVector3Array()
## The instance of the scene that stands for it, or null.
var scene: Node


## Returns the entity that a node is part of, or null, as when its scene is run alone.
static func of(node: Node) -> NetEntity:
	while node != null and node is not NetEntity:
		node = node.get_parent()
	return node as NetEntity
