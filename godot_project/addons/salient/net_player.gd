class_name NetPlayer
extends Node3D
## Someone in the match, as a [NetClient] shows them.
##
## It stands at their feet and faces where they aim, unless they lie near a wall that leaves no room
## for their legs. The scene that you assign for players becomes its child, and reads from it what to animate:
## [codeblock]
## @onready var player := NetPlayer.of(self)
##
## func _process(_delta: float) -> void:
##     $AnimationTree.set("parameters/walk/blend_position", player.velocity.length())
## [/codeblock]
## The node lasts for as long as the player is in the match. While they are not [member in_view] it
## is hidden, its scene is paused, and its values stay as they last were. Only [NetClient] makes
## these nodes and sets their properties.

## The player has fired a round, or struck a blow.
signal fired(from: Vector3, to: Vector3)
## The player has died. [param attacker_id] is 0 if no one did it.
signal died(attacker_id: int)
## A foot has come down. This and the next three are also in [NetCues], for all players.
signal stepped
## The player has jumped, or has been thrown upwards.
signal jumped
## A fall at [param speed] metres a second has ended, on the ground or in water.
signal landed(speed: float)
## The player has begun to reload.
signal reload_started

## The values of [member stance].
enum Stance {
	STANDING = SalientLink.STANCE_STANDING, ## Upright.
	CROUCHING = SalientLink.STANCE_CROUCHING, ## Crouched, or seated in a vehicle.
	PRONE = SalientLink.STANCE_PRONE, ## Lying down.
}

## The [member team] of every player in a free-for-all.
const SOLO: int = SalientLink.SOLO_TEAM

const _Game := preload("client/game.gd")
const _Table := preload("client/player_table.gd")
const _Teams := preload("client/teams.gd")

## The id that signals use. It is never 0 in a match.
var id: int = 0
## The name that the player chose. Show it in a [Label], never as BBCode.
var player_name: String = ""
## Their team: from 1 to 16, or [constant SOLO]. Compare two with [method is_teammate].
var team: int = 0
## What their game set [member NetClient.cosmetics] to. It is not checked, so never load it as a path.
var cosmetics: String = ""
## How many enemies they have killed.
var kills: int:
	get:
		return _link.get_member_kills(id)
## How often they have died.
var deaths: int:
	get:
		return _link.get_member_deaths(id)
## Their points by the mode's rule. Unless it has its own, that is their kills, less one for each suicide or team kill.
var score: int:
	get:
		return _link.get_member_score(id)
## Whether the server shows them to you now. It does not while they are far, behind you or behind a wall.
var in_view: bool = false
## The instance of the scene that stands for them, or null. It is made when they first come in view.
var scene: Node
## In metres a second, on the world's axes.
var velocity: Vector3:
	get:
		return _table.velocities[_row]
## Where they aim, as a camera's rotation: pitch, yaw and 0.
var aim: Vector3:
	get:
		var facing: Vector3 = _table.aims[_row]
		var turn: float = _table.clearances[_row].x
		return facing if turn == 0.0 else Vector3(facing.x, angle_difference(turn, facing.y), 0.0)
## Where they see from, with their lean. A first-person camera belongs there.
var eye_position: Vector3:
	get:
		return _table.eyes[_row]
## The tip of their weapon as a placeholder holds it, or of the mounted gun that they fire.
var muzzle_position: Vector3:
	get:
		return _link.get_player_muzzle(id) if in_view else eye_position
## How far they lean, from -1 on their left to 1 on their right.
var lean: float:
	get:
		return _table.motions[_row].z
## The phase of their walk cycle, from 0 to 1. [signal stepped] comes at 0 and at 0.5.
var stride: float:
	get:
		return _table.motions[_row].x
## How far their reload is, from 0 to 1. It is 0 unless they are [member reloading].
var reload_progress: float:
	get:
		return _table.motions[_row].y
## What they stand on, as the name of one of the rules' surfaces. It is [code]water[/code] while they wade or swim, and
## empty in the air or out of view.
var surface: String:
	get:
		return _link.get_player_surface(id) if in_view else ""
## How far ahead of another player's shoulders a wall is, in metres, up to 1.5. Pull their arms and
## their weapon back to it, or those show on its other side and give them away.
var wall_distance: float:
	get:
		return _table.clearances[_row].y
## Whether they stand, crouch or lie prone.
var stance: NetPlayer.Stance:
	get:
		return _table.stances[_row] as NetPlayer.Stance
## What is in their hands, by its name in the rules.
var weapon: String:
	get:
		return "" if _table.weapons[_row] < 0 else _table.weapon_names[_table.weapons[_row]]
## The id of the [NetEntity] that they ride, or 0.
var vehicle_id: int:
	get:
		return _table.vehicle_ids[_row]
## Their seat in it. Seat 0 drives.
var seat: int:
	get:
		return _table.get_number(SalientLink.PLAYER_SEAT, _row)
## Whether they are alive. It is false from a death until the next spawn.
var alive: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_ALIVE != 0
## Whether they stand on something. It is false in a jump or a fall.
var on_floor: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_ON_FLOOR != 0
## Whether they hold a ladder.
var on_ladder: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_ON_LADDER != 0
## Whether they swim.
var swimming: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_SWIMMING != 0
## Whether they are in water that is too shallow to swim in.
var wading: bool:
	get:
		return in_view and not swimming and _link.is_player_in_water(id)
## Whether they fire a vehicle's gun, which is then their [member weapon].
var on_gun: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_ON_GUN != 0
## Whether they sit inside a vehicle, where no bullet hits them. Do not draw them.
var enclosed: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_ENCLOSED != 0
## Whether they are sprinting.
var sprinting: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_SPRINTING != 0
## Whether they are reloading.
var reloading: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_RELOADING != 0
## Whether their sights are up, or on the way.
var aiming: bool:
	get:
		return _table.flags[_row] & SalientLink.PLAYER_AIMING != 0

# Reading on demand makes a frame pay only for the values that a scene uses.
var _table := _Table.new()
var _row: int = 0
var _link: SalientLink
var _game: _Game


## Returns the player that a node is part of, or null, as when its scene is run alone.
static func of(node: Node) -> NetPlayer:
	while node != null and node is not NetPlayer:
		node = node.get_parent()
	return node as NetPlayer


## Returns whether another player is on their side. No one is in a free-for-all, and no one is their own teammate.
func is_teammate(other: NetPlayer) -> bool:
	return other != null and other.id != id and _Teams.are_allied(team, other.team)


## Returns whether another player is against them: in another team, or anyone else in a free-for-all.
func is_enemy(other: NetPlayer) -> bool:
	return other != null and other.id != id and team != 0 and other.team != 0 and not _Teams.are_allied(team, other.team)


## Returns the capsules that bullets hit, in this node's space and with the lean, or none out of view. Each has a
## [code]zone[/code] of [enum NetDamage.Zone], the ends [code]from[/code] and [code]to[/code], and a [code]radius[/code].
func get_hitboxes() -> Array[Dictionary]:
	return Array(_link.get_player_hitboxes(id) if in_view else [], TYPE_DICTIONARY, &"", null)


## Returns a field of the state that the game declares for players, such as [code]dash.cooldown_ticks[/code], in step
## with their position. If you are not told that field of this player, or they have never been in view, it returns
## [param unknown].
func get_field(field_name: StringName, unknown: Variant = null) -> Variant:
	return _game.read_player(id, field_name, unknown)


## Returns the signal of one of the game's events, for those that this player emits. It has the event's arguments.
func get_event(event_name: StringName) -> Signal:
	return _game.signal_of(self, event_name)
