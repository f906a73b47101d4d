extends SalientMode
## A shooting range. Everyone begins as a target in team 2, and whoever sends the message "step_up" joins team 1.

const SHOOTER_TEAM := 1
const TARGET_TEAM := 2


func _on_match_started() -> void:
	team_balance = false


func _on_joined(player: SalientPlayer) -> void:
	player.set_team(TARGET_TEAM)


func _on_message(player: SalientPlayer, message: StringName, _text: String) -> void:
	if message != &"step_up" or player.team == SHOOTER_TEAM:
		return
	player.set_team(SHOOTER_TEAM)
	# The targets close the gap that this leaves in their row.
	for each in get_players():
		each.respawn()


# The first target stands at the first of team 2's spawn points, and so on.
func _choose_spawn(player: SalientPlayer) -> SalientSpawn:
	if player.team != TARGET_TEAM:
		return null
	var stands := get_spawn_points(TARGET_TEAM)
	var stand := stands[get_players(TARGET_TEAM).find(player) % stands.size()]
	return make_spawn(stand.position, stand.yaw)
