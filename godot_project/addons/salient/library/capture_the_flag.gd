extends SalientMode
## Two teams each try to bring the other's flag to their own base.
##
## A base is a [SalientFlag], or a place named flag_1 or flag_2, or else one of the team's spawn points. A carrier who
## dies, is downed or leaves drops the flag. It goes home when its own team touches it, or after a while.

## In each, the team is the one whose flag it is. The id is 0 for a flag that went home by itself.
signal flag_taken(player_id: int, team: int)
signal flag_dropped(player_id: int, team: int)
signal flag_returned(player_id: int, team: int)
signal flag_captured(player_id: int, team: int)

const LIBRARY: Array[StringName] = [&"flag"]
const TEAMS := 2
const SHOWN: Array[StringName] = [&"carriers", &"at_home"]
const OPTIONAL: Array[StringName] = [&"downed.is_downed"]

## A dropped flag with no ground within this far below it goes home.
const DEEPEST_DROP := 50.0

@export_range(1, 100) var captures_to_win: int = 3
## How long a dropped flag lies before it goes home.
@export_range(1.0, 300.0, 1.0, "suffix:s") var return_seconds: float = 20.0
## Whether a team can score only while its own flag is at home.
@export var needs_own_flag: bool = true
## Whether a player sends their own flag home by touching it.
@export var touch_returns: bool = true
## How near to a flag or a base a player must come.
@export_range(0.5, 10.0, 0.1, "suffix:m") var reach: float = 2.0
## What a capture adds to the carrier's own score.
@export_range(0, 1000) var capture_points: int = 10

## For the flag of team 1, and then that of team 2: the id of its carrier or 0, and whether it stands at its base.
var carriers: Array[int] = [0, 0]
var at_home: Array[bool] = [true, true]

var flags: Dictionary[int, SalientEntity] = {}
var bases: Dictionary[int, Vector3] = {}
## The ground that each flag stands on, or the feet of its carrier.
var places: Dictionary[int, Vector3] = {}


func _on_match_started() -> void:
	for team in range(1, 3):
		bases[team] = find_base(team)
		put_flag(team, bases[team], null)
	start_timer(&"goals", 0.5, true)


func find_base(team: int) -> Vector3:
	for trigger in get_triggers():
		var flag_team: float = trigger.get_value(&"flag_team", 0.0)
		if flag_team == team:
			return find_ground(trigger.center)
	var named := get_place("flag_%d" % team)
	if named != null:
		return named.position
	# Where both teams have the same spawn points, team 2 takes the last.
	var points := get_spawn_points(team)
	return points[-1].position if team == 2 and points[0].team == 0 else points[0].position


func _on_tick(_delta: float) -> void:
	for team in range(1, 3):
		if carriers[team - 1] == 0:
			offer_flag(team)
		else:
			follow_carrier(team)


func _on_timer(timer: StringName) -> void:
	if timer == &"goals":
		direct_bots()
	else:
		return_flag(timer.to_int(), 0)


func offer_flag(team: int) -> void:
	for player in get_players(0 if touch_returns and not at_home[team - 1] else 3 - team):
		if not touches(player, places[team]):
			continue
		if player.team == team:
			return_flag(team, player.id)
		else:
			put_flag(team, player.position, player)
			flag_taken.emit(player.id, team)
		return


func follow_carrier(team: int) -> void:
	var carrier := get_player(carriers[team - 1])
	if carrier == null or not is_fit(carrier) or carrier.team == team:
		drop_flag(team)
		return
	places[team] = carrier.position
	var own := carrier.team
	if touches(carrier, bases[own]) and (at_home[own - 1] or not needs_own_flag):
		capture(team, carrier)


func is_fit(player: SalientPlayer) -> bool:
	return player.alive and not player.get_bool(&"downed.is_downed")


## Whether a player is within reach of a point on the ground, with no wall in between.
func touches(player: SalientPlayer, ground: Vector3) -> bool:
	if player.position.distance_to(ground) > reach or not is_fit(player):
		return false
	return not is_blocked(player.center, ground + Vector3.UP * 0.5)


func drop_flag(team: int) -> void:
	var from := places[team] + Vector3.UP * 0.5
	flag_dropped.emit(carriers[team - 1], team)
	if is_blocked(from, from + Vector3.DOWN * DEEPEST_DROP):
		put_flag(team, find_ground(places[team]), null)
		at_home[team - 1] = false
		start_timer(str(team), return_seconds)
	else:
		return_flag(team, 0)


func return_flag(team: int, player_id: int) -> void:
	put_flag(team, bases[team], null)
	flag_returned.emit(player_id, team)


func capture(team: int, carrier: SalientPlayer) -> void:
	put_flag(team, bases[team], null)
	flag_captured.emit(carrier.id, team)
	say("%s has captured the flag" % carrier.player_name)
	carrier.add_score(capture_points)
	add_team_score(carrier.team)
	if get_team_score(carrier.team) >= captures_to_win:
		end_match(carrier.team)


## Replaces a team's flag with one at a position, which may have a carrier.
func put_flag(team: int, at: Vector3, carrier: SalientPlayer) -> void:
	if flags.has(team):
		flags[team].remove()
	var last_carrier := get_player(carriers[team - 1])
	if last_carrier != null:
		last_carrier.clear_goals()
	if carrier != null:
		carrier.set_goal(bases[carrier.team])
	stop_timer(str(team))
	flags[team] = place(&"flag", at, 0.0, team, carrier)
	places[team] = at
	carriers[team - 1] = 0 if carrier == null else carrier.id
	at_home[team - 1] = carrier == null


## Sends each team's bots for the other's flag, and for their own while that is away.
func direct_bots() -> void:
	for team in range(1, 3):
		set_goal(places[3 - team], 1.0, team)
		if not at_home[team - 1]:
			add_goal(places[team], 1.0, team, 2)
