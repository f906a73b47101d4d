extends "res://ui/view.gd"
## A badge over each sector, through walls too. Those at the front are larger, and have their names and distances.

const ABOVE_CENTRE := Vector3(0.0, 3.0, 0.0)
const FONT_SIZE: int = 14


func _process(_delta: float) -> void:
	visible = not is_over() and (client.local_player.alive or client is NetReplay)
	queue_redraw()


func _draw() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera == null:
		return
	var sectors: Array[NetSector] = client.match_state.sectors
	var order: Array = range(sectors.size())
	order.sort_custom(func(a: int, b: int) -> bool: return _weight(sectors[a]) < _weight(sectors[b]))
	var taken: Array[Rect2] = []
	# The sectors lie in a line, so badges often overlap. The most important one is drawn.
	order.reverse()
	for i: int in order:
		var place: Vector3 = sectors[i].position + ABOVE_CENTRE
		if camera.is_position_behind(place):
			continue
		var at: Vector2 = camera.unproject_position(place)
		var room := Rect2(at, Vector2(170.0, 50.0))
		if not taken.any(room.intersects):
			taken.append(room)
			_draw_badge(at, sectors[i], camera.global_position.distance_to(sectors[i].position))


func _weight(sector: NetSector) -> int:
	return int(sector.is_open_to(1) or sector.is_open_to(2)) + int(sector.taker_team != 0) + 2 * int(sector.is_open_to(client.local_player.team))


func _draw_badge(at: Vector2, sector: NetSector, distance: float) -> void:
	var front: bool = _weight(sector) > 0
	var radius: float = 9.0 if front else 6.0
	var alpha: float = 0.9 if front else 0.5
	draw_circle(at, radius, Color(client.get_team_color(sector.owner_team).darkened(0.25 if sector.owner_team != 0 else 0.6), alpha))
	if sector.progress > 0.0:
		draw_arc(at, radius + 3.0, -PI / 2.0, TAU * sector.progress - PI / 2.0, 32, client.get_team_color(sector.taker_team), 5.0)
	draw_circle(at, radius, Color(Color.WHITE, alpha), false, 1.5)
	if front:
		var text: String = ("%s %s  %d m" % [task_at(sector), sector.sector_name, roundi(distance)]).strip_edges()
		var width: float = get_theme_default_font().get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, FONT_SIZE).x + 12.0
		draw_style_box(get_theme_stylebox(&"panel", &"Plate"), Rect2(at - Vector2(width / 2.0, radius + 27.0), Vector2(width, 20.0)))
		write(at - Vector2(0.0, radius + 12.0), text, FONT_SIZE)
