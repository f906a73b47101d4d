extends SalientMode
## The arena's mode: a free-for-all to the game's score limit, with streaks. It sends the bots for weapons.

## A player has reached one of the streaks, with no death between their frags.
signal streak_reached(player_id: int, frags: int)

const FREE_FOR_ALL := true
const SHOWN: Array[StringName] = [&"frag_limit"]
const STREAKS: Array[int] = [3, 5, 10]

## The score limit of game.tres or of the server's host, for the HUD.
var frag_limit: int = 0
## Where the weapons lie.
var weapons: Array[Vector3] = []
## The frags of each player's present life, by their id.
var streaks: Dictionary[int, int] = {}


func _on_match_started() -> void:
	frag_limit = match_score_limit
	for trigger in get_triggers():
		if trigger.get_value(&"weapon", "") != "":
			weapons.append(find_ground(trigger.center))


# People are told of their goal too, but this game does not show it.
func _on_spawned(player: SalientPlayer) -> void:
	streaks[player.id] = 0
	var weapon: Vector3 = weapons.pick_random()
	player.set_goal(weapon, 0.4)


# A bot with no goal hunts.
func _on_trigger_entered(player: SalientPlayer, trigger: SalientPlace) -> void:
	if trigger.get_value(&"weapon", "") != "":
		player.clear_goals()


func _on_killed(victim: SalientPlayer, attacker: SalientPlayer, _weapon: StringName) -> void:
	if attacker == null or attacker == victim:
		return
	streaks[attacker.id] += 1
	if streaks[attacker.id] in STREAKS:
		streak_reached.emit(attacker.id, streaks[attacker.id])


func _on_left(player: SalientPlayer) -> void:
	streaks.erase(player.id)
