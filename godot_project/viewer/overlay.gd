extends "res://ui/view.gd"
## What the viewer lays over the match: names, a log of kills and chat, and the result. None of it
## is read as markup, as it has other people's text.

const FONT_SIZE: int = 15
const MAX_LINES: int = 7
## How long a line of the log is shown, in seconds of playback time.
const LINE_SECONDS: float = 8.0
## Farther players get a dot in place of a name.
const NAME_RANGE: float = 45.0
const ROW_HEIGHT: float = 21.0
const MARGIN: float = 20.0


class Line:
	var text: String
	var color: Color
	var time: float


var _lines: Array[Line] = []

@onready var replay := client as NetReplay


func _ready() -> void:
	replay.player_killed.connect(_on_player_killed)
	replay.chat_received.connect(func(_id: int, sender: String, text: String, _team_only: bool) -> void:
		_log("%s: %s" % [sender if sender else "Server", text], Color.WHITE))
	for jump: Signal in [replay.sought, replay.connected_to_server]:
		jump.connect(func() -> void: _lines.clear())


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	if not is_playing():
		return
	_draw_names()
	write(Vector2(MARGIN, MARGIN + ROW_HEIGHT), "%s  ·  %s" % [replay.get_map_name().capitalize(), replay.match_state.mode.capitalize()], FONT_SIZE, Color.WHITE, 0.0)
	var y: float = MARGIN + ROW_HEIGHT
	for line: Line in _lines:
		if replay.get_time() - line.time < LINE_SECONDS:
			write(Vector2(size.x - MARGIN, y), line.text, FONT_SIZE, line.color, 1.0)
			y += ROW_HEIGHT
	if is_over():
		write(Vector2(size.x / 2.0, 170.0), describe_result(), 2 * FONT_SIZE, color_of_result())


func _draw_names() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	for player: NetPlayer in replay.get_players() if camera else []:
		var above: Vector3 = player.position + Vector3.UP * 2.1
		if player.id == replay.followed_id and replay.view != NetReplay.View.FREE or not player.in_view or not player.alive or not camera.is_position_in_frustum(above):
			continue
		if camera.global_position.distance_to(above) < NAME_RANGE:
			write(camera.unproject_position(above), player.player_name, FONT_SIZE, color_of_team(player.team))
		else:
			draw_rect(Rect2(camera.unproject_position(above) - Vector2(2.0, 4.0), Vector2(4.0, 4.0)), replay.get_team_color(player.team))


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var attacker: NetPlayer = replay.get_player(attacker_id)
	var victim: NetPlayer = replay.get_player(victim_id)
	var detail: String = " (%s)" % describe_damage() if describe_damage() else ""
	if victim != null and attacker != null and attacker != victim:
		_log("%s killed %s%s" % [attacker.player_name, victim.player_name, detail], color_of_team(attacker.team))
	elif victim != null:
		_log("%s died%s" % [victim.player_name, detail], color_of_team(0))


func _log(text: String, color: Color) -> void:
	var line := Line.new()
	line.text = text.left(100)
	line.color = color
	line.time = replay.get_time()
	_lines.append(line)
	_lines = _lines.slice(-MAX_LINES)
