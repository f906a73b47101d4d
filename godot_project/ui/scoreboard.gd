extends "res://ui/view.gd"
## Both teams' scores. They are shown while the scoreboard key is held, and under the result at the end of a
## match.

const TeamScores := preload("res://ui/team_scores.gd")

const REFRESH_SECONDS: float = 0.5

@export var opens_for_results: bool = true

var _wait: float = 0.0

@onready var _result: Label = %Result
@onready var _title: Label = %Title
@onready var _teams: Array[TeamScores] = [%Blue, %Red]


func _process(delta: float) -> void:
	visible = Input.is_action_pressed(&"demo_scoreboard") and get_viewport().gui_get_focus_owner() == null or opens_for_results and is_over()
	_wait = _wait - delta if visible else 0.0
	if _wait >= 0.0:
		return
	_wait = REFRESH_SECONDS
	var players: Array[NetPlayer] = client.get_players()
	_title.text = "%s  ·  %d playing" % [client.get_map_name().capitalize(), players.size()]
	var state: NetMatch = client.match_state
	_result.visible = is_over()
	if is_over():
		_result.text = describe_result()
		_result.self_modulate = color_of_team(state.winner)
		_title.text += "  ·  The next map in %d" % ceili(state.seconds_left) if state.seconds_left > 0.0 else "  ·  Loading the next map…"
	players.sort_custom(_ranks_above)
	for i: int in _teams.size():
		var members: Array[NetPlayer] = players.filter(func(player: NetPlayer) -> bool: return player.team == i + 1)
		_teams[i].show_team(client, i + 1, color_of_team(i + 1), members)


static func _ranks_above(a: NetPlayer, b: NetPlayer) -> bool:
	return [-a.score, a.deaths, a.id] < [-b.score, b.deaths, b.id]
