extends "res://ui/view.gd"
## A mark over each living teammate, through walls too. Those near the crosshair get their names.
## The player's squad is green, and one who is downed has a red cross.

const ABOVE_FEET := Vector3(0.0, 2.1, 0.0)
const ABOVE_LYING := Vector3(0.0, 0.9, 0.0)
const ARROW: PackedVector2Array = [Vector2(0.0, 0.0), Vector2(-7.0, -10.0), Vector2(7.0, -10.0)]
## In metres. Marks shrink and fade up to this far, so that a crowd does not hide the enemy.
const FAR: float = 120.0
## Names are shown within this many pixels of the middle of the screen.
const NAMED_WITHIN: float = 160.0
const MAX_NAMES: int = 3
const FONT_SIZE: int = 15

## Each marker's screen position and distance, keyed by player id.
var _marks: Dictionary[int, Vector3] = {}


func _process(_delta: float) -> void:
	_marks.clear()
	visible = not client.kill_cam.playing
	var camera: Camera3D = get_viewport().get_camera_3d()
	var markers: Dictionary[int, Transform3D] = client.get_team_markers()
	for id: int in markers:
		var player: NetPlayer = client.get_player(id)
		var is_lying: bool = player != null and player.in_view and player.stance == NetPlayer.Stance.PRONE
		var head: Vector3 = markers[id].origin + (ABOVE_LYING if is_lying else ABOVE_FEET)
		if id != client.local_player.id and camera.is_position_in_frustum(head):
			var at: Vector2 = camera.unproject_position(head)
			_marks[id] = Vector3(at.x, at.y, head.distance_to(camera.global_position))
	queue_redraw()


func _draw() -> void:
	var color: Color = color_of(client.local_player.id)
	var squad: PackedInt64Array = own_squad()
	var named: Array[int] = []
	for id: int in _marks:
		var player: NetPlayer = client.get_player(id)
		if player != null and player.in_view and Mechanics.is_downed(client, player):
			draw_set_transform(Vector2.ZERO)
			draw_cross(_spot(id), 7.0)
			write(_spot(id) + Vector2(0.0, 26.0), "%d m" % roundi(_marks[id].z), FONT_SIZE)
			continue
		var far: float = minf(_marks[id].z / FAR, 1.0)
		draw_set_transform(_spot(id), 0.0, Vector2.ONE * lerpf(1.0, 0.5, far))
		draw_colored_polygon(Transform2D(0.0, Vector2(1.4, 1.4), 0.0, Vector2(0.0, 2.6)) * ARROW, Color(0.0, 0.0, 0.0, 0.5))
		draw_colored_polygon(ARROW, Color(SQUAD_COLOR if id in squad else color, lerpf(1.0, 0.7, far)))
		if _off_middle(id) < NAMED_WITHIN:
			named.append(id)
	draw_set_transform(Vector2.ZERO)

	named.sort_custom(func(a: int, b: int) -> bool: return _off_middle(a) < _off_middle(b))
	var font: Font = get_theme_default_font()
	var taken: Array[Rect2] = []
	for id: int in named.slice(0, MAX_NAMES):
		var extent: Vector2 = font.get_string_size(name_of(id), HORIZONTAL_ALIGNMENT_LEFT, -1.0, FONT_SIZE)
		var room := Rect2(_spot(id) - Vector2(extent.x / 2.0, 16.0), extent)
		if not taken.any(room.intersects):
			taken.append(room)
			write(room.position, name_of(id), FONT_SIZE, SQUAD_COLOR if id in squad else color, 0.0)


func _spot(id: int) -> Vector2:
	return Vector2(_marks[id].x, _marks[id].y)


func _off_middle(id: int) -> float:
	return _spot(id).distance_to(size / 2.0)
