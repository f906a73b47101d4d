extends "res://ui/view.gd"
## For a player in a seat with a gun: where the gun points as it follows the aim, its reload, and how the hull lies.

const RETICLE := Color(1.0, 0.85, 0.3)
const SHADE := Color(0.0, 0.0, 0.0, 0.92)
const RING_RADIUS: float = 16.0
const HULL := Rect2(-14.0, -22.0, 28.0, 44.0)

var _vehicle: NetEntity
var _turret: NetTurret


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	_vehicle = client.get_entity(player.vehicle_id) if player.alive else null
	_turret = _vehicle.get_turret(player.seat) if _vehicle != null else null
	visible = _turret != null
	queue_redraw()


func _draw() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var player: NetLocalPlayer = client.local_player
	if camera == null or _turret == null or not is_instance_valid(_vehicle):
		return
	if player.enclosed:
		_draw_periscope(player.aim_progress)
		_draw_hull()
	if camera.is_position_behind(player.gun_point):
		return
	var at: Vector2 = camera.unproject_position(player.gun_point)
	draw_circle(at, 2.0, RETICLE)
	draw_circle(at, RING_RADIUS, Color(RETICLE, 0.35 if player.reloading else 1.0), false, 2.0)
	if player.reloading:
		draw_arc(at, RING_RADIUS, -PI / 2.0, TAU * player.reload_progress - PI / 2.0, 32, RETICLE, 4.0)
	if player.enclosed:
		write(at + Vector2(RING_RADIUS + 8.0, -RING_RADIUS), "%d m" % roundi(player.gun_point.distance_to(_turret.muzzle_position)), 15, RETICLE, 0.0)


# The lens closes in as the sights come up.
func _draw_periscope(aim_progress: float) -> void:
	var middle: Vector2 = size / 2.0
	var lens: float = lerpf(size.x * 0.47, size.y * 0.48, aim_progress)
	draw_arc(middle, lens + size.x / 2.0, 0.0, TAU, 96, SHADE, size.x)
	for mark: int in [-4, -3, -2, -1, 1, 2, 3, 4]:
		var foot: Vector2 = middle + Vector2(45.0 * mark, 0.0)
		draw_line(foot, foot + Vector2(0.0, 12.0 if mark % 2 == 0 else 6.0), Color.BLACK, 2.0)
	for side: float in [-1.0, 1.0]:
		draw_line(middle + Vector2(30.0 * side, 0.0), middle + Vector2(lens * side, 0.0), Color.BLACK, 1.5)


# The view is up, so the gunner sees which way the hull and the gun are turned from it.
func _draw_hull() -> void:
	var at := Vector2(size.x / 2.0, size.y * 0.72)
	var hull_turn: float = client.look.y - _vehicle.basis.get_euler().y
	draw_set_transform(at, hull_turn)
	draw_rect(HULL, Color.WHITE, false, 2.0)
	draw_line(HULL.position, Vector2(HULL.end.x, HULL.position.y), Color.WHITE, 6.0)
	draw_set_transform(at, hull_turn - _turret.aim.y)
	draw_circle(Vector2.ZERO, 8.0, RETICLE)
	draw_line(Vector2.ZERO, Vector2(0.0, -32.0), RETICLE, 3.0)
	draw_set_transform(Vector2.ZERO)
