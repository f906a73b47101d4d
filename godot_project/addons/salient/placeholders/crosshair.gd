extends Control
## The crosshair, and the marker that flashes round it when the server confirms a hit.

const MARKER_SECONDS: float = 0.35

## The half-angle of the cone of bullet spread, in radians. It sets the gap between the arms.
var spread: float = 0.0:
	set(value):
		if value != spread:
			spread = value
			queue_redraw()

## Where a mounted gun points, relative to the crosshair, or infinite for none.
var gun_offset := Vector2.INF:
	set(value):
		if value != gun_offset:
			gun_offset = value
			queue_redraw()

var _marker := Color.TRANSPARENT


func _process(delta: float) -> void:
	_marker.a = move_toward(_marker.a, 0.0, delta / MARKER_SECONDS)
	set_process(_marker.a > 0.0)
	queue_redraw()


func _draw() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera == null:
		return
	var half_fov: float = deg_to_rad(camera.fov) / 2.0
	var gap: float = 2.0 + tan(spread) / tan(half_fov) * get_viewport_rect().size.y / 2.0
	if gun_offset.is_finite():
		draw_circle(gun_offset, 14.0, Color(0.0, 0.0, 0.0, 0.6), false, 4.0)
		draw_circle(gun_offset, 14.0, Color.GOLD, false, 2.0)
	for quarter: int in 4:
		var arm: Vector2 = Vector2.RIGHT.rotated(quarter * PI / 2.0)
		draw_line(arm * gap, arm * (gap + 9.0), Color(0.0, 0.0, 0.0, 0.6), 4.0)
		draw_line(arm * (gap + 1.0), arm * (gap + 8.0), Color.WHITE, 2.0)
		var diagonal: Vector2 = arm.rotated(PI / 4.0)
		draw_line(diagonal * 11.0, diagonal * 22.0, _marker, 3.0)


func mark(color: Color) -> void:
	_marker = color
	set_process(true)
