extends "res://ui/view.gd"
## The level from above, with the sectors, the team, its pings and the spawns on offer.

## The player has clicked one of NetClient.get_spawn_offers().
signal spawn_clicked(offer: Dictionary)
signal ping_requested(at: Vector3)

const MapPicture := preload("res://ui/map_picture.gd")

## The widths in pixels of a picture's first draft, and of the picture.
const DRAFT_WIDTH: int = 96
const PICTURE_WIDTH: int = 440
## The share of a frame that painting may take, while the map is hidden and while it is shown.
const HIDDEN_SHARE: float = 0.06
const SHOWN_SHARE: float = 0.4
const ZOOM_STEP: float = 1.4
const LEAST_WIDTH_M: float = 40.0
const SPAWN_RADIUS: float = 11.0
const ARROW: PackedVector2Array = [Vector2(0.0, -7.0), Vector2(5.0, 5.0), Vector2(0.0, 2.5), Vector2(-5.0, 5.0)]
const DIAMOND: PackedVector2Array = [Vector2(0.0, -1.0), Vector2(1.0, 0.0), Vector2(0.0, 1.0), Vector2(-1.0, 0.0)]
const BACKGROUND := Color(0.07, 0.09, 0.12, 0.95)
const FONT_SIZE: int = 14

## The name and the near_id of the spawn that was asked for.
var chosen_spawn: Array = ["", 0]
var pings: SalientPingMarkers

## What is shown, and what is shown when zoomed all the way out, as x and z in metres.
var _region := Rect2()
var _whole := Rect2()
## The draft and the picture of the whole, and then those of the last part that was zoomed to.
var _pictures: Array[MapPicture] = []


## Starts again, for the map of a new match.
func reset() -> void:
	var bounds: AABB = client.space.get_bounds()
	var width: float = maxf(maxf(bounds.size.x, bounds.size.z * size.aspect()), LEAST_WIDTH_M) * 1.03
	var extent := Vector2(width, width / size.aspect())
	_whole = Rect2(_flat(bounds.get_center()) - extent / 2.0, extent)
	_region = _whole
	_pictures.clear()
	_add_pictures()


## Returns where a place in the world is on the map.
func to_map(place: Vector3) -> Vector2:
	return (_flat(place) - _region.position) / _region.size * size


func _process(delta: float) -> void:
	if not is_playing() or _pictures.is_empty():
		return
	if _region != _whole and _pictures[-1].region != _region and not Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		_pictures.resize(2)
		_add_pictures()
	# The draft comes first, and then what the player is looking at.
	for picture: MapPicture in [_pictures[0], _pictures[-2], _pictures[-1], _pictures[1]]:
		if not picture.is_complete():
			picture.paint(delta * (SHOWN_SHARE if is_visible_in_tree() else HIDDEN_SHARE))
			break
	queue_redraw()


func _add_pictures() -> void:
	for width: int in [DRAFT_WIDTH, PICTURE_WIDTH]:
		_pictures.append(MapPicture.new(client.space, _region, width))


func _gui_input(event: InputEvent) -> void:
	var drag := event as InputEventMouseMotion
	if drag != null and drag.button_mask & MOUSE_BUTTON_MASK_LEFT != 0:
		_show(Rect2(_region.position - drag.relative / size * _region.size, _region.size))
	var click := event as InputEventMouseButton
	if click == null or not click.pressed:
		return
	var place: Vector2 = _region.position + click.position / size * _region.size
	match click.button_index:
		MOUSE_BUTTON_LEFT:
			_pick_spawn(click.position)
		MOUSE_BUTTON_RIGHT:
			_ping(place)
		MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN:
			var factor: float = 1.0 / ZOOM_STEP if click.button_index == MOUSE_BUTTON_WHEEL_UP else ZOOM_STEP
			var extent: Vector2 = _whole.size * clampf(_region.size.x * factor, LEAST_WIDTH_M, _whole.size.x) / _whole.size.x
			_show(Rect2(place - click.position / size * extent, extent))


func _show(region: Rect2) -> void:
	if region.size.x > 0.99 * _whole.size.x:
		_region = _whole
	else:
		_region = Rect2(region.position.clamp(_whole.position, _whole.end - region.size), region.size)


func _pick_spawn(at: Vector2) -> void:
	var nearest: Dictionary = {}
	var least: float = 2.0 * SPAWN_RADIUS
	for offer: Dictionary in client.get_spawn_offers():
		var place: Vector3 = offer["position"]
		if not offer["blocked"] and to_map(place).distance_to(at) < least:
			least = to_map(place).distance_to(at)
			nearest = offer
	if not nearest.is_empty():
		spawn_clicked.emit(nearest)


func _ping(place: Vector2) -> void:
	var bounds: AABB = client.space.get_bounds().grow(1.0)
	var top := Vector3(place.x, bounds.end.y, place.y)
	var ground: NetHit = client.space.cast_ray(top, top + Vector3.DOWN * bounds.size.y, NetSpace.Mask.MAP)
	if ground != null:
		ping_requested.emit(ground.position)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), BACKGROUND)
	if _pictures.is_empty():
		return
	for i: int in 2 if _region == _whole else _pictures.size():
		var picture: MapPicture = _pictures[i]
		# A draft is blurred, and would show round the edges of its picture.
		if i % 2 == 1 or not _pictures[i + 1].is_complete():
			var corner: Vector2 = (picture.region.position - _region.position) / _region.size * size
			draw_texture_rect(picture.texture, Rect2(corner, picture.region.size / _region.size * size), false)
	for sector: NetSector in client.match_state.sectors:
		_draw_sector(sector)
	_draw_team()
	for offer: Dictionary in client.get_spawn_offers():
		_draw_spawn(offer)
	for ping: Dictionary in pings.get_pings():
		var place: Vector3 = ping["position"]
		var color: Color = Color.RED if ping["on_enemy"] else Color.YELLOW
		draw_circle(to_map(place), 3.0, color)
		draw_circle(to_map(place), 9.0, color, false, 2.0)
	write(Vector2(10.0, size.y - 10.0), "%d m across" % roundi(_region.size.x), FONT_SIZE, Color.WHITE, 0.0)


func _draw_sector(sector: NetSector) -> void:
	var at: Vector2 = to_map(sector.position)
	var radius: float = maxf(sector.radius / _region.size.x * size.x, 16.0)
	var color: Color = client.get_team_color(sector.owner_team)
	draw_circle(at, radius, Color(color, 0.28))
	draw_circle(at, radius, color, false, 2.0)
	if sector.progress > 0.0:
		draw_arc(at, radius + 3.0, -PI / 2.0, TAU * sector.progress - PI / 2.0, 48, client.get_team_color(sector.taker_team), 5.0)
	write(at - Vector2(0.0, radius + 8.0), sector.sector_name, FONT_SIZE)
	write(at + Vector2(0.0, radius + 18.0), task_at(sector), FONT_SIZE, Color.GOLD)


func _draw_team() -> void:
	var own: NetLocalPlayer = client.local_player
	var squad: PackedInt64Array = own_squad()
	var markers: Dictionary[int, Transform3D] = client.get_team_markers()
	for id: int in markers:
		if id == own.id:
			continue
		var player: NetPlayer = client.get_player(id)
		if player != null and player.in_view and Mechanics.is_downed(client, player):
			draw_cross(to_map(markers[id].origin), 6.0)
		else:
			_draw_arrow(markers[id].origin, markers[id].basis.get_euler().y, SQUAD_COLOR if id in squad else color_of(own.id), 1.0)
	if own.alive:
		_draw_arrow(own.position, client.look.y, Color.GOLD, 1.5)


func _draw_arrow(place: Vector3, yaw: float, color: Color, magnification: float) -> void:
	var pose := Transform2D(-yaw, Vector2.ONE * magnification, 0.0, to_map(place))
	draw_colored_polygon(pose.scaled_local(Vector2(1.4, 1.4)) * ARROW, Color.BLACK)
	draw_colored_polygon(pose * ARROW, color)


func _draw_spawn(offer: Dictionary) -> void:
	var place: Vector3 = offer["position"]
	var is_chosen: bool = [offer["name"], offer["near_id"]] == chosen_spawn
	var color: Color = Color.DIM_GRAY if offer["blocked"] else Color.GOLD if is_chosen else Color.WHITE
	var pose := Transform2D(0.0, Vector2.ONE * SPAWN_RADIUS, 0.0, to_map(place))
	draw_colored_polygon(pose * DIAMOND, Color.BLACK)
	draw_colored_polygon(pose.scaled_local(Vector2(0.75, 0.75)) * DIAMOND, color)


static func _flat(place: Vector3) -> Vector2:
	return Vector2(place.x, place.z)
