extends SalientMode
## Bring the other team's flag to your own base. The bases are the map's places named flag_1 and flag_2.

## In both, the team is the one whose flag it is.
signal flag_taken(player_id: int, team: int)
signal flag_captured(player_id: int, team: int)

const TEAMS := 2
const SHOWN: Array[StringName] = [&"carriers"]
const REACH := 3.0

@export_range(1, 20) var captures_to_win: int = 3
## How long a dropped flag lies before it goes back to its base.
@export_range(1.0, 300.0) var return_seconds: float = 20.0

## The id of the player who has the flag of team 1, and that of team 2, or 0.
var carriers: Array[int] = [0, 0]
var flags: Dictionary[int, SalientEntity] = {}
var bases: Dictionary[int, Vector3] = {}


func _on_match_started() -> void:
	for team: int in [1, 2]:
		var base := get_place("flag_%d" % team)
		if base == null:
			# Where both teams have the same spawn points, team 2 takes the last.
			var points := get_spawn_points(team)
			base = points[-1] if team == 2 and points[0].team == 0 else points[0]
		bases[team] = base.position
		put_flag(team, base.position, null)


func _on_tick(_delta: float) -> void:
	for team in range(1, 3):
		var enemy := 3 - team
		var at := flags[team].position
		set_goal(at, 1.0, enemy)
		var carrier := get_player(carriers[team - 1])
		if carriers[team - 1] == 0:
			offer_flag(team, enemy)
		elif carrier == null or not carrier.alive:
			put_flag(team, find_ground(at), null)
			start_timer(str(team), return_seconds)
		elif carrier.position.distance_to(bases[enemy]) < REACH:
			capture(team, carrier)


func _on_timer(timer: StringName) -> void:
	var team := timer.to_int()
	put_flag(team, bases[team], null)


func offer_flag(team: int, enemy: int) -> void:
	var at := flags[team].position
	for player in get_players(enemy):
		if player.alive and player.center.distance_to(at) < REACH:
			put_flag(team, player.position, player)
			player.set_goal(bases[enemy])
			flag_taken.emit(player.id, team)
			return


func capture(team: int, carrier: SalientPlayer) -> void:
	put_flag(team, bases[team], null)
	flag_captured.emit(carrier.id, team)
	say("%s has captured the flag" % carrier.player_name)
	carrier.add_score(10)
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
	stop_timer(str(team))
	flags[team] = place(&"flag", at, 0.0, team, carrier)
	carriers[team - 1] = 0 if carrier == null else carrier.id
