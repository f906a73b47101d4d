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
	DECLARED = SalientLink.ENTITY_DECLARED, ## One of the game's own kinds: see [member kind_name].
}

const _Game := preload("client/game.gd")
const _Teams := preload("client/teams.gd")

## The id that signals use. That of something you launch or build changes when the server confirms it.
var id: int = 0
## What kind of entity it is.
var kind: NetEntity.Kind = Kind.PROJECTILE
## The name of its kind, such as [code]vehicle[/code], or one that the game declares.
var kind_name: StringName = &""
## Its name in the rules, such as [code]jeep[/code]; in the map for movers and destructibles; in the game's declaration
## for its own kinds.
var variant: String = ""
## Its team, or 0 if it has none. See [method is_on_side_of].
var team: int = 0
## The player whose it is, or 0 if it is no one's or you are not told.
var owner_id: int = 0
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
## Has a bit for each of its [member seats] that is taken.
var occupied_seats: int = 0
## How hard a vehicle's driver accelerates, from -1 in reverse to 1.
var throttle: float = 0.0
## Whether a vehicle is a mount for guns, which never moves.
var is_fixed: bool = false
## A vehicle's turrets, in the order of the rules.
var turrets: Array[NetTurret] = []
## The radius of the cloud of smoke round a projectile, or 0.
var smoke_radius: float:
	get:
		return _client._link.get_entity_cloud(id).x if _client else 0.0
## How thick that smoke is: 1, and falling to 0 as it clears.
var smoke_density: float:
	get:
		return _client._link.get_entity_cloud(id).y if _client else 0.0
## The instance of the scene that stands for it, or null.
var scene: Node

var _game: _Game
var _client: NetClient


## Returns the entity that a node is part of, or null, as when its scene is run alone.
static func of(node: Node) -> NetEntity:
	while node != null and node is not NetEntity:
		node = node.get_parent()
	return node as NetEntity


## Returns whether it belongs to a player or to their team. It is also right in a free-for-all, where comparing
## [member team] is not.
func is_on_side_of(player: NetPlayer) -> bool:
	return _Teams.are_allied(team, player.team) or team == NetPlayer.SOLO and owner_id == player.id


## Returns the turret that is worked from a seat, or null.
func get_turret(seat: int) -> NetTurret:
	for turret: NetTurret in turrets:
		if turret.seat == seat:
			return turret
	return null


## Returns the players in view who ride it.
func get_riders() -> Array[NetPlayer]:
	return _client.get_players().filter(func(player: NetPlayer) -> bool: return player.in_view and player.vehicle_id == id)


## Returns a field of the state that the game declares for its kind, such as [code]armed[/code], in step with its
## position. If you are not told that field of this entity, it returns [param unknown].
func get_field(field_name: StringName, unknown: Variant = null) -> Variant:
	return _game.read_entity(id, kind_name, field_name, unknown)


## Returns the signal of one of the game's events, for those that this entity emits. It has the event's arguments.
func get_event(event_name: StringName) -> Signal:
	return _game.signal_of(self, event_name)
