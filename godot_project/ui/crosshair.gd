extends Control
## The crosshair, and the marker that flashes round it when the server confirms a hit.

const MARKER_SECONDS: float = 0.35

var _marker := Color.TRANSPARENT


func _process(delta: float) -> void:
	if _marker.a > 0.0:
		_marker.a = move_toward(_marker.a, 0.0, delta / MARKER_SECONDS)
		queue_redraw()


func _draw() -> void:
	for quarter: int in 4:
		var arm: Vector2 = Vector2.RIGHT.rotated(quarter * PI / 2.0)
		draw_line(arm * 4.0, arm * 12.0, Color(0.0, 0.0, 0.0, 0.6), 4.0)
		draw_line(arm * 5.0, arm * 11.0, Color.WHITE, 2.0)
		var diagonal: Vector2 = arm.rotated(PI / 4.0)
		draw_line(diagonal * 11.0, diagonal * 22.0, _marker, 3.0)


func mark(color: Color) -> void:
	_marker = color
