class_name NetCues
extends RefCounted
## Signals for sounds and effects: [member NetClient.cues].
##
## They come for every player who is drawn, as they are drawn doing it, and at once for the local player.
## [codeblock]
## client.cues.stepped.connect(func(player: NetPlayer) -> void: play_step(player.surface, player.position))
## [/codeblock]

## A bullet or a pellet leaves a weapon. [signal NetClient.shot_fired] comes only once for all the pellets of a round.
signal round_fired(shot: NetShot)
## A bullet, a pellet or a melee blow meets something. For a bullet that flies, it comes when that arrives.
signal impact(hit: NetHit)
## A player has thrown or fired a projectile. For another player it comes when that is first drawn, so not for one that
## has already exploded by then.
signal launched(player: NetPlayer)
## A foot comes down, or a swimmer makes a stroke. See [member NetPlayer.surface].
signal stepped(player: NetPlayer)
## A player has jumped, or has been thrown upwards.
signal jumped(player: NetPlayer)
## A fall at [param speed] metres a second has ended, on the ground or in water.
signal landed(player: NetPlayer, speed: float)
## A player has begun to reload.
signal reload_started(player: NetPlayer)
## A round was fired by someone who is not in view. [param direction] is a level unit vector from the local player, and
## like [param distance] it is too coarse to aim by. A replay has every shot itself, and none of these.
signal distant_gunfire(direction: Vector3, distance: float, weapon: String)
## The same for an explosion that is too far for [signal NetClient.exploded]. Its blast reaches [param radius] metres.
signal distant_explosion(direction: Vector3, distance: float, radius: float)


# The events of these three are described in gdext/cues.go.
func _emit_player_cue(client: NetClient, event: Array) -> void:
	var number: int = client._net_session.number
	var id: int = event[2]
	var player: NetPlayer = client._players.find_drawn(id)
	if player == null:
		return
	player.emit_signal.callv([event[1]] + event.slice(3))
	if client._net_session.number == number:
		emit_signal.callv([event[1], player] + event.slice(3))


func _emit_round(event: Array) -> void:
	var shot := NetShot.new()
	shot.shooter_id = event[1]
	shot.weapon = event[2]
	shot.bullet = event[3]
	shot.from = event[4]
	shot.to = event[5]
	shot.seconds = event[6]
	shot.velocity = event[7]
	shot.drop = event[8]
	round_fired.emit(shot)


func _emit_impact(client: NetClient, event: Array) -> void:
	var hit: NetHit = NetHit._of(client, event.slice(5))
	hit.shooter_id = event[1]
	hit.weapon = event[2]
	hit.bullet = event[3]
	hit.passage = event[4]
	impact.emit(hit)
