# Generated from the declarations that Salient's compiler uses. Do not edit.
@warning_ignore_start("unused_parameter", "shadowed_variable")
class_name SalientMode
extends SalientScript
## Decides what a match is about. The mode is named after its file, and runs on the server alone.
##
## It may keep collections and text. What it orders takes effect on the next tick. Its exported variables are settings
## that a host can change, and its signals reach every client. It can have these constants:
## [code]FREE_FOR_ALL := true[/code] or [code]TEAMS := 4[/code]. With neither, the host chooses the teams.
## [code]KILL_POINTS[/code], [code]TEAM_KILL_POINTS[/code] and [code]SUICIDE_POINTS[/code] are added to a killer's
## score.
## [code]SHOWN[/code] lists the variables that every client can read, and [code]SERVER_ONLY[/code] the signals that none
## gets.
## [code]RESTART_AFTER_WARMUP := false[/code] keeps the script from starting anew when the warm-up ends.

## The parts of a match, in order.
enum MatchPhase { WARMUP, PLAYING, RESULTS }

## Who is in a voice channel before [method SalientPlayer.join_voice]: no one, every player, each squad by itself, or
## the first of each squad.
enum VoiceMembers { VOICE_ASSIGNED, VOICE_EVERYONE, VOICE_SQUADS, VOICE_LEADERS }

## The part that the match is in. Read-only.
var match_phase: SalientMode.MatchPhase

## The seconds since [method _on_match_started]. Read-only.
var match_time: float

## What is left of the phase, or 0 if no clock is running. Read-only.
var seconds_left: int

## The host's score limit, or 0. The server ends the match at it. Read-only.
var match_score_limit: int

## How many teams play, numbered from 1. It is 0 in a free-for-all. Read-only.
var team_count: int

## Whether the server keeps the teams even. It starts as the host's setting.
var team_balance: bool

## The name of the map. Read-only.
var map_name: String


## Comes before every other hook. The exports have the host's values, and no one has joined yet.
func _on_match_started() -> void:
	pass


## The warm-up is over, and the scores are cleared.
func _on_play_started() -> void:
	pass


## Runs 60 times a second in the warm-up and in play, after the tick's other hooks.
func _on_tick(delta: float) -> void:
	pass


## A timer of [method start_timer] has run out.
func _on_timer(timer: StringName) -> void:
	pass


## A player has come into the match. It comes before every other hook about them.
func _on_joined(player: SalientPlayer) -> void:
	pass


## A player has gone. Their id, name and score can still be read.
func _on_left(player: SalientPlayer) -> void:
	pass


## A player begins a life. What it orders takes effect before they act, so they never hold other weapons.
func _on_spawned(player: SalientPlayer) -> void:
	pass


## A player has fired a bullet, or thrown or fired a projectile.
func _on_fired(player: SalientPlayer, weapon: StringName) -> void:
	pass


## A player has lost health. The parameters are those of [method _on_damage].
func _on_hit(victim: SalientPlayer, attacker: SalientPlayer, amount: int, weapon: StringName, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> void:
	pass


## A player has died. The attacker is null if there was none or they have left, and may be the victim. The weapon may be
## empty.
func _on_killed(victim: SalientPlayer, attacker: SalientPlayer, weapon: StringName) -> void:
	pass


## A player has built something.
func _on_built(player: SalientPlayer, position: Vector3) -> void:
	pass


## Something has exploded. The attacker may be null.
func _on_exploded(attacker: SalientPlayer, position: Vector3, radius: float) -> void:
	pass


## An entity has lost the last of its health. It can still be read. The attacker may be null.
func _on_destroyed(entity: SalientEntity, attacker: SalientPlayer) -> void:
	pass


## A player has entered one of the map's triggers.
func _on_trigger_entered(player: SalientPlayer, trigger: SalientPlace) -> void:
	pass


## A player has left a trigger, which dying or leaving the match does too.
func _on_trigger_left(player: SalientPlayer, trigger: SalientPlace) -> void:
	pass


## A client has sent a game message, and may have put anything in it. [method get_message_data] has its bytes.
func _on_message(player: SalientPlayer, message: StringName, text: String) -> void:
	pass


## A mechanic has emitted a signal, such as [code]&"double_jump.jumped_again"[/code]. The player is its own or its
## entity's owner; either may be null. Among the arguments, players and entities are ids.
func _on_signal(signal_name: StringName, player: SalientPlayer, entity: SalientEntity, arguments: Array) -> void:
	pass


## Returns how much health a player is about to lose: the amount to change nothing, or 0 for none. The attacker may be
## null.
func _on_damage(victim: SalientPlayer, attacker: SalientPlayer, amount: int, weapon: StringName, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> int:
	return int()


## The same as [method _on_damage], for an entity.
func _on_entity_damage(entity: SalientEntity, attacker: SalientPlayer, amount: int, weapon: StringName, cause: SalientPlayer.Cause) -> int:
	return int()


## Returns the line that the others see, or an empty one to withhold it. It also runs in the results.
func _on_chat(player: SalientPlayer, text: String, to_team: bool) -> String:
	return String()


## Returns whether to pass on a message that a player sends to others. The audience is team, squad, player or all, and
## the recipient is null unless it is player. The server's own answer is usual, which is false for all and for an enemy.
## [method get_message_data] has its bytes.
func _on_player_message(player: SalientPlayer, message: StringName, text: String, audience: StringName, recipient: SalientPlayer, usual: bool) -> bool:
	return bool()


## Returns whether a player is shown their death from the killer's view, if the rules have a kill cam. The server's own
## answer is usual, which is false for a death that the killer may be far from, as by a mine.
func _on_kill_cam(victim: SalientPlayer, killer: SalientPlayer, usual: bool) -> bool:
	return bool()


## Returns an empty text to let a player change team, or else the reason that they are shown. The refusal is the
## server's own answer.
func _on_team_request(player: SalientPlayer, team: int, refusal: String) -> String:
	return String()


## Returns false to make a player wait. It is asked shortly before they are due, and then on each tick.
func _can_spawn(player: SalientPlayer) -> bool:
	return bool()


## Returns where a player spawns, from [method make_spawn], or null to leave it to them and the server.
func _choose_spawn(player: SalientPlayer) -> SalientSpawn:
	return null


## Returns the name of the loadout that a player spawns with, or an empty one for that which they want.
func _choose_loadout(player: SalientPlayer) -> StringName:
	return StringName()


## Changes the spawns that a waiting player may ask for, with [method offer_spawn], [method block_spawn] and [method
## withdraw_spawn].
func _offer_spawns(player: SalientPlayer) -> void:
	pass


## Returns a team's score. The highest wins when the clock runs out.
func get_team_score(team: int) -> int:
	return int()


## Returns what chat and the HUD call a team.
func get_team_name(team: int) -> String:
	return String()


## Sets what chat and the HUD call a team.
func set_team_name(team: int, team_name: String) -> void:
	pass


## Sets a team's score, at once.
func set_team_score(team: int, score: int) -> void:
	pass


## Adds to a team's score, at once. Kills add nothing by themselves.
func add_team_score(team: int, points: int = 1) -> void:
	pass


## Goes on to the results. The winner is a player, a team's number, or nothing for a draw. It does nothing in the
## warm-up.
func end_match(winner: Variant = null) -> void:
	pass


## Shows a line of chat to everyone, or to one team. It is cut after 256 bytes.
func say(text: String, team: int = 0) -> void:
	pass


## Sends a game message of up to 1,024 bytes to everyone, or to one team. Text goes as UTF-8, a PackedByteArray as it
## is, and any other value as JSON for [method JSON.to_native].
func send(message: StringName, data: Variant = "", team: int = 0) -> void:
	pass


## Sends a game message to everyone. Those who join later get the latest of each name.
func publish(message: StringName, data: Variant = "") -> void:
	pass


## Returns the bytes of the message that [method _on_message] or [method _on_player_message] has been given.
func get_message_data() -> PackedByteArray:
	return PackedByteArray()


## Returns everyone in the match, or those of one team, living or dead.
func get_players(team: int = 0) -> Array[SalientPlayer]:
	return []


## Returns the player with an id, or null.
func get_player(id: int) -> SalientPlayer:
	return null


## Returns the entities of a kind, such as [code]&"vehicle"[/code] or the name of an entity's script.
func get_entities(kind: StringName) -> Array[SalientEntity]:
	return []


## Returns the entity with an id, or null.
func get_entity(id: int) -> SalientEntity:
	return null


## Makes an entity that stands on a position: one of the game's kinds, or a vehicle, buildable or projectile of the
## rules. With an owner and no team, it is on the owner's. The result can be used at once, but its id is 0 until the
## next tick.
func place(kind: StringName, position: Vector3, yaw: float = 0.0, team: int = 0, owner_player: SalientPlayer = null, velocity: Vector3 = Vector3(0.0, 0.0, 0.0)) -> SalientEntity:
	return null


## Opens or closes each of the map's doors and lifts that has a name, and returns whether any has.
func switch_doors(door: StringName, open: bool) -> bool:
	return bool()


## Returns the point of the level below a position, or the position itself if there is none.
func find_ground(position: Vector3) -> Vector3:
	return Vector3()


## Returns whether the level is between two points. Players and entities do not count.
func is_blocked(from: Vector3, to: Vector3) -> bool:
	return bool()


## Returns the map's first trigger of a name, or else its first sector or spawn point of that name, or null.
func get_place(place_name: StringName) -> SalientPlace:
	return null


## Returns the map's triggers.
func get_triggers() -> Array[SalientPlace]:
	return []


## Returns the map's sectors.
func get_sectors() -> Array[SalientPlace]:
	return []


## Returns the map's spawn points, or those that it has for one team or for any.
func get_spawn_points(team: int = 0) -> Array[SalientPlace]:
	return []


## Calls [method _on_timer] with a name after some seconds, once or again and again. A running timer of that name starts
## over.
func start_timer(timer: StringName, seconds: float, repeat: bool = false) -> void:
	pass


## Stops a timer, if it is running.
func stop_timer(timer: StringName) -> void:
	pass


## Returns the seconds that a timer has left, or 0 if it is not running.
func get_timer(timer: StringName) -> float:
	return float()


## Returns an answer for [method _choose_spawn].
func make_spawn(position: Vector3, yaw: float = 0.0) -> SalientSpawn:
	return null


## In [method _offer_spawns], returns the names on offer: those of the map's spawn points, of built ones, and the
## script's own.
func get_spawn_offers() -> Array[StringName]:
	return []


## In [method _offer_spawns], adds a spawn with a name of up to 32 bytes. It may be near a player or an entity, whom it
## follows.
func offer_spawn(spawn: StringName, position: Vector3, near_id: int = 0) -> void:
	pass


## In [method _offer_spawns], marks the spawns of a name as not to be used now.
func block_spawn(spawn: StringName) -> void:
	pass


## In [method _offer_spawns], removes the spawns of a name.
func withdraw_spawn(spawn: StringName) -> void:
	pass


## Sends bots to one place, which replaces the goals of a team, or of everyone who has no others. Their clients are told
## of it, so a HUD can draw it. Only a mode can call it.
func set_goal(point: Vector3, radius: float = 1.0, team: int = 0) -> void:
	pass


## Adds to the goals of a team, or of everyone who has no others. There may be 8, and one of weight 2 gets twice the
## bots of one of weight 1. Only a mode can call it.
func add_goal(point: Vector3, radius: float = 1.0, team: int = 0, weight: int = 1) -> void:
	pass


## Removes the goals of a team, or of everyone who has no others. Only a mode can call it.
func clear_goals(team: int = 0) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_bool(variable: StringName) -> bool:
	return bool()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_bool(variable: StringName, value: bool) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_int(variable: StringName) -> int:
	return int()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_int(variable: StringName, value: int) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_float(variable: StringName) -> float:
	return float()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_float(variable: StringName, value: float) -> void:
	pass


## Returns a variable of any mechanic, named as in &"wind.strength". A client reads 0 for one that it is not shown.
func get_match_vector3(variable: StringName) -> Vector3:
	return Vector3()


## Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.
func set_match_vector3(variable: StringName, value: Vector3) -> void:
	pass


## Returns how far a point is under the surface of water, or 0.
func get_water_depth(point: Vector3) -> float:
	return float()


## Whether smoke hides one point from another.
func is_in_smoke(from: Vector3, to: Vector3) -> bool:
	return bool()


## Returns a number of the engine's rules, named as in &"movement.gravity_mps2". A bool is 0 or 1.
func get_rule(key: StringName) -> float:
	return float()


## Returns a number of one of the rules' weapons, such as &"spare_rounds", or 0 if there is no such weapon.
func get_weapon_rule(key: StringName, weapon_name: StringName) -> float:
	return float()


## Returns whether paths can be found yet. A map with no navigation mesh of its own gets one some seconds after the
## first call.
func has_navigation() -> bool:
	return bool()


## Returns the corners of a way on foot, from the ground at one point to the ground at another. It is empty if there is
## none, or no navigation yet. A tick can have five searches.
func find_path(from: Vector3, to: Vector3) -> Array[Vector3]:
	return []


## Adds a radio channel within each team, or changes the members of one. There may be 12 beside proximity, squad,
## command and team.
func add_voice_channel(channel: StringName, members: SalientMode.VoiceMembers = 0 as SalientMode.VoiceMembers) -> void:
	pass


## Closes a voice channel, or opens it again.
func set_voice_open(channel: StringName, open: bool) -> void:
	pass


## Sets how far a voice channel carries, up to 250 m, or with 0 makes it a radio. Enemies hear it no further than
## footsteps.
func set_voice_range(channel: StringName, metres: float) -> void:
	pass


## Sets who is heard when too many talk, from 1 to 255. Team has 10, proximity 20, a new channel 25, squad 30 and
## command 40.
func set_voice_priority(channel: StringName, priority: int) -> void:
	pass


## Sets whether enemies hear each other on a voice channel. At first they do only on proximity.
func set_voice_across_teams(channel: StringName, across: bool) -> void:
	pass


## Sets whether the living hear the dead on a radio channel. At first only the dead do.
func set_voice_dead_talk(channel: StringName, heard: bool) -> void:
	pass
