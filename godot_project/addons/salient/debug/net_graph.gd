extends CanvasLayer
## Plots the last few seconds of NetClient.get_stats().

const SAMPLE_S: float = 0.1
const SAMPLES: int = 100
const ORIGIN := Vector2(12.0, 44.0)
const ROW := Vector2(350.0, 26.0)
const PLOT_LEFT: float = 190.0
const FONT_SIZE: int = 14
## Each row: the key, its caption, the least value for the top of the plot, and its colour.
const PLOTS: Array[Array] = [
	["round_trip_ms", "Round trip %.0f ms", 100.0, Color.LIGHT_GREEN],
	["loss_percent", "Loss %.0f%%", 10.0, Color.SALMON],
	["down_kbps", "Down %.0f kbps", 100.0, Color.LIGHT_SKY_BLUE],
	["up_kbps", "Up %.0f kbps", 100.0, Color.LIGHT_SKY_BLUE],
	["corrections", "Corrections %.0f", 2.0, Color.ORANGE],
	["prediction_ms", "Predicting %.0f ms", 100.0, Color.KHAKI],
	["buffer_ms", "Snapshot buffer %.0f ms", 100.0, Color.KHAKI],
	["input_buffer_ms", "Input buffer %.0f ms", 50.0, Color.KHAKI],
	["frame_ms", "Addon %.2f ms a frame", 1.0, Color.PLUM],
]

var _client: NetClient
var _canvas := Control.new()
var _latest: Dictionary[String, float] = {}
var _history: Dictionary[String, Array] = {}
var _wait: float = 0.0


func _init(client: NetClient) -> void:
	_client = client
	layer = 100
	_canvas.position = ORIGIN
	_canvas.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_canvas.draw.connect(_draw_plots)
	add_child(_canvas)


func update(delta: float) -> void:
	_wait -= delta
	if _wait > 0.0:
		return
	_wait = SAMPLE_S
	var stats: Dictionary[String, float] = _client.get_stats()
	for key: String in stats:
		var samples: Array = _history.get_or_add(key, [])
		# Corrections are a running total, so the plot shows their increase.
		samples.append(stats[key] - _latest.get(key, stats[key]) if key == "corrections" else stats[key])
		if samples.size() > SAMPLES:
			samples.pop_front()
	_latest = stats
	_canvas.queue_redraw()


func _draw_plots() -> void:
	_canvas.draw_rect(Rect2(Vector2.ZERO, ROW * Vector2(1.0, PLOTS.size())).grow(4.0), Color(0.0, 0.0, 0.0, 0.65))
	for row: int in PLOTS.size():
		var key: String = PLOTS[row][0]
		var caption: String = PLOTS[row][1]
		var least: float = PLOTS[row][2]
		var color: Color = PLOTS[row][3]
		var bottom: float = ROW.y * (row + 1) - 3.0
		_canvas.draw_string(ThemeDB.fallback_font, Vector2(4.0, bottom - 5.0), caption % _latest[key], HORIZONTAL_ALIGNMENT_LEFT, -1.0, FONT_SIZE, color)
		var samples: Array = _history[key]
		var highest: float = samples.max()
		var points := PackedVector2Array()
		for i: int in samples.size():
			var value: float = samples[i]
			var x: float = lerpf(ROW.x, PLOT_LEFT, float(samples.size() - 1 - i) / SAMPLES)
			points.append(Vector2(x, bottom - (ROW.y - 6.0) * maxf(value, 0.0) / maxf(highest, least)))
		_canvas.draw_line(Vector2(PLOT_LEFT, bottom), Vector2(ROW.x, bottom), Color(1.0, 1.0, 1.0, 0.2))
		if points.size() > 1:
			_canvas.draw_polyline(points, color, 1.5)
