extends "res://ui/view.gd"
## Both teams' scores, while its key is held.

const TeamScores := preload("res://ui/team_scores.gd")

const REFRESH_SECONDS: float = 0.5

var _wait: float = 0.0

@onready var _title: Label = %Title
@onready var _teams: Array[TeamScores] = [%Blue, %Red]


func _process(delta: float) -> void:
	visible = Input.is_action_pressed(&"demo_scoreboard") and get_viewport().gui_get_focus_owner() == null
	_wait = _wait - delta if visible else 0.0
	if _wait >= 0.0:
		return
	_wait = REFRESH_SECONDS
	var players: Array[NetPlayer] = client.get_players()
	_title.text = "%s  ·  %d playing" % [client.get_map_name().capitalize(), players.size()]
	players.sort_custom(_ranks_above)
	for i: int in _teams.size():
		var members: Array[NetPlayer] = players.filter(func(player: NetPlayer) -> bool: return player.team == i + 1)
		_teams[i].show_team(TEAM_NAMES[i + 1], client.get_team_color(i + 1).lightened(0.4), members)


static func _ranks_above(a: NetPlayer, b: NetPlayer) -> bool:
	return [-a.score, a.deaths, a.id] < [-b.score, b.deaths, b.id]
