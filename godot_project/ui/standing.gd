extends "res://ui/view.gd"
## The clock between the teams' scores, and under it a strip of the sectors.

const BOX := Vector2(52.0, 28.0)
const GAP: float = 6.0
const STRIP_TOP: float = 52.0
## Updates of a capture come only every few seconds, so its bar is smoothed at this rate.
const GLIDE_RATE: float = 1.5

var _progress: Array[float] = []

@onready var _clock: Label = %Clock
@onready var _scores: Array[Label] = [%Blue, %Red]


func _process(delta: float) -> void:
	var state: NetMatch = client.match_state
	visible = state.phase != NetMatch.Phase.NONE and (not is_over() or client is NetReplay)
	_clock.text = _time_text(state)
	for side: int in _scores.size():
		_scores[side].text = str(state.get_score(side + 1))
		_scores[side].self_modulate = color_of_team(side + 1)
	_progress.resize(state.sectors.size())
	for i: int in _progress.size():
		var sector: NetSector = state.sectors[i]
		_progress[i] = lerpf(_progress[i], sector.progress, minf(GLIDE_RATE * delta, 1.0)) if sector.taker_team != 0 else 0.0
	queue_redraw()


func _draw() -> void:
	var sectors: Array[NetSector] = client.match_state.sectors
	var left: float = (size.x - sectors.size() * (BOX.x + GAP) + GAP) / 2.0
	for i: int in mini(sectors.size(), _progress.size()):
		var sector: NetSector = sectors[i]
		var box := Rect2(Vector2(left + i * (BOX.x + GAP), STRIP_TOP), BOX)
		var contested: bool = sector.is_open_to(1) or sector.is_open_to(2)
		draw_rect(box, Color(client.get_team_color(sector.owner_team).darkened(0.25 if sector.owner_team != 0 else 0.6), 0.9 if contested else 0.55))
		draw_rect(Rect2(box.position, Vector2(BOX.x * _progress[i], BOX.y)), client.get_team_color(sector.taker_team))
		if contested:
			draw_rect(box, Color.WHITE, false, 2.0)
		write(box.get_center() + Vector2(0.0, 6.0), letter(i), 17)
		write(box.get_center() + Vector2(0.0, 30.0), task_at(sector), 13)
		if _is_inside(sector) and not is_over():
			write(Vector2(size.x / 2.0, STRIP_TOP + 70.0), _describe(sector), 18)


func _is_inside(sector: NetSector) -> bool:
	var offset: Vector3 = client.local_player.position - sector.position
	return client.local_player.team != 0 and client.local_player.alive and Vector2(offset.x, offset.z).length() < sector.radius


static func _describe(sector: NetSector) -> String:
	if sector.taker_team == 0:
		return sector.sector_name.capitalize()
	return "%s is taking %s: %d%%" % [TEAM_NAMES[sector.taker_team], sector.sector_name.capitalize(), roundi(100.0 * sector.progress)]


static func _time_text(state: NetMatch) -> String:
	var seconds: int = ceili(state.seconds_left)
	var time: String = minutes(seconds)
	match state.phase:
		NetMatch.Phase.WARMUP:
			return "Warm-up " + time if seconds > 0 else "Warm-up"
		NetMatch.Phase.RESULTS:
			return "Over"
	return time if seconds > 0 else "–"
