extends Control
## What the viewer lays over the match: names, a log of kills and chat, scores and the result. All of it
## is other people's text, and none is read as markup.

const FONT_SIZE: int = 15
const MAX_LINES: int = 7
## In the match's time.
const LINE_SECONDS: float = 8.0
## Farther players get a dot in place of a name.
const NAME_RANGE: float = 45.0
const SCORE_ROWS: int = 20
const ROW_HEIGHT: float = 21.0
const MARGIN: float = 20.0
const BOARD_WIDTH: float = 380.0
## Where the name, the kills, the deaths and the score begin in a row.
const COLUMNS: PackedFloat32Array = [0.0, 215.0, 265.0, 325.0]

@export var replay: NetReplay


class Line:
	var text: String
	var color: Color
	var time: float


var _lines: Array[Line] = []


func _ready() -> void:
	replay.player_killed.connect(_on_player_killed)
	replay.chat_received.connect(func(_id: int, sender: String, text: String, _team_only: bool) -> void:
		_log("%s: %s" % [sender if sender else "Server", text], Color.WHITE))
	for jump: Signal in [replay.sought, replay.connected_to_server]:
		jump.connect(func() -> void: _lines.clear())


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	if replay.get_state() != NetClient.State.CONNECTED:
		return
	_draw_names()
	_write(Vector2(MARGIN, MARGIN + ROW_HEIGHT), "%s   %s" % [replay.get_map_name(), replay.get_mode_name().capitalize()], Color.WHITE)
	var y: float = MARGIN + ROW_HEIGHT
	for line: Line in _lines:
		if replay.get_time() - line.time < LINE_SECONDS:
			_write(Vector2(size.x - MARGIN, y), line.text, line.color, 1.0)
			y += ROW_HEIGHT
	var winner: int = replay.get_winner()
	if winner >= 0:
		_write(Vector2(size.x / 2.0, 120.0), "Team %d wins" % winner if winner > 0 else "A draw", _color_of(winner), 0.5, 2 * FONT_SIZE)
	if Input.is_physical_key_pressed(KEY_TAB):
		_draw_scores(1, size.x / 2.0 - BOARD_WIDTH - MARGIN)
		_draw_scores(2, size.x / 2.0 + MARGIN)


func _draw_names() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	for player: NetPlayer in replay.get_players() if camera else []:
		var above: Vector3 = player.position + Vector3.UP * 2.1
		if player == replay.local_player or not player.in_view or not player.alive or not camera.is_position_in_frustum(above):
			continue
		if camera.global_position.distance_to(above) < NAME_RANGE:
			_write(camera.unproject_position(above), player.player_name, _color_of(player.team), 0.5)
		else:
			draw_rect(Rect2(camera.unproject_position(above) - Vector2(2.0, 4.0), Vector2(4.0, 4.0)), replay.get_team_color(player.team))


func _draw_scores(team: int, x: float) -> void:
	var rows: Array[Array] = []
	for player: NetPlayer in replay.get_players():
		if player.team == team:
			rows.append([player.player_name.left(24), player.kills, player.deaths, player.score])
	rows.sort_custom(func(a: Array, b: Array) -> bool: return a[3] > b[3])
	var title: Array = ["Team %d, %d players" % [team, rows.size()], "Kills", "Deaths", "Score"]
	rows = rows.slice(0, SCORE_ROWS)
	rows.push_front(title)
	var top: float = 140.0
	draw_rect(Rect2(x, top, BOARD_WIDTH, rows.size() * ROW_HEIGHT + 6.0).grow(10.0), Color(0.08, 0.09, 0.11, 0.88))
	for row: int in rows.size():
		for column: int in COLUMNS.size():
			_write(Vector2(x + COLUMNS[column], top + (row + 1) * ROW_HEIGHT), str(rows[row][column]), Color.WHITE if row > 0 else _color_of(team))


## Anchor is the share of the text's width that lies before the place.
func _write(place: Vector2, text: String, color: Color, anchor: float = 0.0, font_size: int = FONT_SIZE) -> void:
	var font: Font = get_theme_default_font()
	place.x -= anchor * font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size).x
	draw_string_outline(font, place, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, 4, Color(0.0, 0.0, 0.0, 0.8))
	draw_string(font, place, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, color)


func _color_of(team: int) -> Color:
	return replay.get_team_color(team).lightened(0.4)


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var attacker: NetPlayer = replay.get_player(attacker_id)
	var victim: NetPlayer = replay.get_player(victim_id)
	if victim != null and attacker != null and attacker != victim:
		_log("%s killed %s" % [attacker.player_name, victim.player_name], _color_of(attacker.team))
	elif victim != null:
		_log("%s died" % victim.player_name, _color_of(0))


func _log(text: String, color: Color) -> void:
	var line := Line.new()
	line.text = text.left(100)
	line.color = color
	line.time = replay.get_time()
	_lines.append(line)
	_lines = _lines.slice(-MAX_LINES)
