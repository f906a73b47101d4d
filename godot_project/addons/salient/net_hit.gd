class_name NetHit
extends RefCounted
## Where a ray or a bullet met something, from [method NetSpace.cast_ray] or [signal NetCues.impact].
##
## It is what this client draws, so it decides nothing: only [signal NetClient.player_hit] says that damage was done.

## The values of [member passage].
enum Passage {
	STOPPED = SalientLink.PASSAGE_STOPPED, ## It ends here.
	ENTERED = SalientLink.PASSAGE_ENTERED, ## The bullet goes into something that it penetrates.
	EXITED = SalientLink.PASSAGE_EXITED, ## The bullet comes out on the far side.
	SPLASHED = SalientLink.PASSAGE_SPLASHED, ## The bullet goes on under water.
}

## The point.
var position := Vector3.ZERO
## A unit vector out of the surface. On a player it points back along the ray.
var normal := Vector3.UP
## How far the point is from the start of the ray. It is 0 for an impact.
var distance: float = 0.0
## The name of one of the rules' surfaces, such as [code]wood[/code], or [code]flesh[/code] for a player.
var surface: String = ""
## The player who was hit, or null.
var player: NetPlayer
## The entity that was hit, or null.
var entity: NetEntity
## The part of the [member player].
var zone := NetDamage.Zone.TORSO
## For an impact, who fired.
var shooter_id: int = 0
## For an impact, the weapon's name in the rules.
var weapon: String = ""
## For an impact, the [member NetShot.bullet] that made it.
var bullet: int = 0
## For an impact, whether the bullet goes on.
var passage := Passage.STOPPED


# Takes the values of hitValues in gdext/space.go.
static func _of(client: NetClient, values: Array) -> NetHit:
	var hit := NetHit.new()
	var target_id: int = values[3]
	hit.position = values[0]
	hit.normal = values[1]
	hit.surface = values[2]
	hit.player = client._players.find_drawn(target_id)
	hit.entity = client._entities.find_recent(target_id)
	hit.zone = values[4]
	return hit
