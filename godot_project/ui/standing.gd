extends "res://ui/view.gd"
## The clock between the scores of the leading teams or players, and under it a strip of the sectors.

const BOX := Vector2(112.0, 24.0)
## With many sectors the boxes are narrower, so that the strip is no wider than this.
const STRIP_WIDTH: float = 600.0
const FONT_SIZE: int = 13
const GAP: float = 6.0
const STRIP_TOP: float = 52.0
## Updates of a capture come only every few seconds, so its bar is smoothed at this rate.
const GLIDE_RATE: float = 1.5
const SCORE_WIDTH: float = 48.0
const NAME_WIDTH: float = 170.0
const MAX_TEAMS_SHOWN: int = 4
const REFRESH_SECONDS: float = 0.25

var _progress: Array[float] = []
var _wait: float = 0.0

@onready var _clock: Label = %Clock
## Those left of the clock, and then those right of it.
@onready var _scores: Array[Label] = [%Score1, %Score2, %Score3, %Score4]


func _process(delta: float) -> void:
	var state: NetMatch = client.match_state
	visible = state.phase != NetMatch.Phase.NONE and (not is_over() or client is NetReplay)
	_clock.text = _time_text(state)
	_wait -= delta
	if not state.is_free_for_all():
		_show_teams()
	elif _wait <= 0.0:
		_wait = REFRESH_SECONDS
		_show_players()
	_progress.resize(state.sectors.size())
	for i: int in _progress.size():
		var sector: NetSector = state.sectors[i]
		_progress[i] = lerpf(_progress[i], sector.progress, minf(GLIDE_RATE * delta, 1.0)) if sector.taker_team != 0 else 0.0
	queue_redraw()


func _draw() -> void:
	var sectors: Array[NetSector] = client.match_state.sectors
	var width: float = minf(BOX.x, STRIP_WIDTH / maxi(sectors.size(), 1) - GAP)
	var left: float = (size.x - sectors.size() * (width + GAP) + GAP) / 2.0
	for i: int in mini(sectors.size(), _progress.size()):
		var sector: NetSector = sectors[i]
		var box := Rect2(Vector2(left + i * (width + GAP), STRIP_TOP), Vector2(width, BOX.y))
		var contested: bool = sector.is_open_to(1) or sector.is_open_to(2)
		draw_rect(box, Color(client.get_team_color(sector.owner_team).darkened(0.25 if sector.owner_team != 0 else 0.6), 0.9 if contested else 0.55))
		draw_rect(Rect2(box.position, Vector2(width * _progress[i], BOX.y)), client.get_team_color(sector.taker_team))
		if contested:
			draw_rect(box, Color.WHITE, false, 2.0)
		draw_string(get_theme_default_font(), box.position + Vector2(2.0, 17.0), sector.sector_name, HORIZONTAL_ALIGNMENT_CENTER, width - 4.0, FONT_SIZE)
		write(box.get_center() + Vector2(0.0, 28.0), task_at(sector), FONT_SIZE)
		if _is_inside(sector) and not is_over():
			write(Vector2(size.x / 2.0, STRIP_TOP + 70.0), _describe(sector), 18)


# With too many teams for the plate, it has the leaders and the player's own.
func _show_teams() -> void:
	var teams: Array[int] = teams_by_score()
	if teams.size() <= MAX_TEAMS_SHOWN:
		teams.sort()
	elif teams.find(client.local_player.team) >= MAX_TEAMS_SHOWN:
		teams[MAX_TEAMS_SHOWN - 1] = client.local_player.team
	var first: int = 1 if teams.size() <= 2 else 0
	var font_size: int = 24 if teams.size() <= 2 else 17
	for i: int in _scores.size():
		if _scores[i].get_theme_font_size(&"font_size") != font_size:
			_scores[i].add_theme_font_size_override(&"font_size", font_size)
		_scores[i].visible = i >= first and i - first < teams.size()
		if _scores[i].visible:
			var team: int = teams[i - first]
			var score: String = str(client.match_state.get_score(team))
			_show_score(_scores[i], score if teams.size() <= 2 else "%s %s" % [team_name(team), score], color_of_team(team), 0.0)


# The player and their best rival, or for a spectator the two leaders.
func _show_players() -> void:
	var players: Array[NetPlayer] = players_by_score()
	if client.local_player in players:
		players.erase(client.local_player)
		players.push_front(client.local_player)
	for i: int in _scores.size():
		_scores[i].visible = i in [1, 2] and i <= players.size()
		if _scores[i].visible:
			var player: NetPlayer = players[i - 1]
			var color: Color = Color.GOLD if player is NetLocalPlayer else color_of(player.id)
			_show_score(_scores[i], "%d  %s" % [player.score, player.player_name], color, NAME_WIDTH)


# A width other than 0 is fixed, and cuts the text.
static func _show_score(label: Label, text: String, color: Color, width: float) -> void:
	label.text = text
	label.self_modulate = color
	label.custom_minimum_size.x = maxf(width, SCORE_WIDTH)
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS if width > 0.0 else TextServer.OVERRUN_NO_TRIMMING


func _is_inside(sector: NetSector) -> bool:
	var offset: Vector3 = client.local_player.position - sector.position
	return client.local_player.team != 0 and client.local_player.alive and Vector2(offset.x, offset.z).length() < sector.radius


func _describe(sector: NetSector) -> String:
	if sector.taker_team == 0:
		return sector.sector_name
	return "%s is taking %s: %d%%" % [team_name(sector.taker_team), sector.sector_name, roundi(100.0 * sector.progress)]


static func _time_text(state: NetMatch) -> String:
	var seconds: int = ceili(state.seconds_left)
	var time: String = minutes(seconds)
	match state.phase:
		NetMatch.Phase.WARMUP:
			return "Warm-up " + time if seconds > 0 else "Warm-up"
		NetMatch.Phase.RESULTS:
			return "Over"
	return time if seconds > 0 else "–"
