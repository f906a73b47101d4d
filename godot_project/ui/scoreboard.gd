extends "res://ui/view.gd"
## Everyone's scores: a table for each team, or one for a free-for-all. They are shown while the scoreboard key is held,
## and under the result at the end of a match.

const TeamScores := preload("res://ui/team_scores.gd")
const TEAM_SCORES := preload("res://ui/team_scores.tscn")

const REFRESH_SECONDS: float = 0.5
## How many lists of players fit side by side.
const COLUMNS: int = 4
## How many players fit in a list, with one to four rows of tables on the screen.
const LIST_LENGTHS: Array[int] = [32, 14, 8, 5]

@export var opens_for_results: bool = true

var _wait: float = 0.0

@onready var _result: Label = %Result
@onready var _title: Label = %Title
@onready var _tables: GridContainer = %Teams


func _process(delta: float) -> void:
	visible = Input.is_action_pressed(&"demo_scoreboard") and get_viewport().gui_get_focus_owner() == null or opens_for_results and is_over()
	_wait = _wait - delta if visible else 0.0
	if _wait >= 0.0:
		return
	_wait = REFRESH_SECONDS
	var players: Array[NetPlayer] = players_by_score()
	_title.text = "%s  ·  %d playing" % [client.get_map_name().capitalize(), players.size()]
	var state: NetMatch = client.match_state
	_result.visible = is_over()
	if is_over():
		_result.text = describe_result()
		_result.self_modulate = color_of_result()
		_title.text += "  ·  The next map in %d" % ceili(state.seconds_left) if state.seconds_left > 0.0 else "  ·  Loading the next map…"
	_show_tables(players)


func _show_tables(players: Array[NetPlayer]) -> void:
	var teams: Array[int] = teams_by_score()
	if client.match_state.is_free_for_all():
		teams = [NetPlayer.SOLO]
	elif teams.size() <= 2:
		teams = [1, 2]
	var rows: int = ceili(teams.size() / float(COLUMNS))
	_tables.columns = ceili(teams.size() / float(rows))
	trim(_tables, teams.size())
	for i: int in teams.size():
		if i == _tables.get_child_count():
			_tables.add_child(TEAM_SCORES.instantiate())
		var table: TeamScores = _tables.get_child(i)
		var members: Array[NetPlayer] = players.filter(func(player: NetPlayer) -> bool: return player.team == teams[i])
		table.set_room(floori(COLUMNS / float(_tables.columns)), LIST_LENGTHS[rows - 1])
		table.show_team(client, teams[i], color_of_team(teams[i]), members)
