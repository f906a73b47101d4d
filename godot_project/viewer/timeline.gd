extends PanelContainer
## The viewer's controls, as buttons and as keys.

const View := preload("res://ui/view.gd")

const SPEEDS: PackedFloat64Array = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0]
const VIEW_NAMES: PackedStringArray = ["Free camera", "Behind", "Own eyes"]
const SKIP_SECONDS: float = 10.0
## A live match arrives three seconds at a time, so this is the closest to its end that plays smoothly.
const LIVE_MARGIN_SECONDS: float = 3.5
## The bar's distance from the bottom, normally and when a player's health and ammunition are shown there.
const MARGIN: float = 8.0
const ABOVE_HUD: float = 62.0

@export var replay: NetReplay

var _dragging: bool = false

@onready var _slider: HSlider = %Slider
@onready var _play: Button = %Play
@onready var _clock: Label = %Clock
@onready var _speed: Label = %Speed
@onready var _view: Button = %View
@onready var _player: Label = %Player


func _ready() -> void:
	_player.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_slider.value_changed.connect(replay.seek)
	_slider.drag_started.connect(set.bind(&"_dragging", true))
	_slider.drag_ended.connect(set.bind(&"_dragging", false).unbind(1))
	_play.pressed.connect(_toggle)
	_view.pressed.connect(_next_view)
	(%Slower as Button).pressed.connect(_shift.bind(-1))
	(%Faster as Button).pressed.connect(_shift.bind(1))
	(%Previous as Button).pressed.connect(_follow.bind(-1))
	(%Next as Button).pressed.connect(_follow.bind(1))


func _process(_delta: float) -> void:
	visible = replay.get_state() == NetClient.State.CONNECTED
	if not visible:
		return
	if not _dragging:
		# Changing the range may change the value, which must not cause a seek.
		_slider.set_block_signals(true)
		_slider.max_value = replay.get_end_time()
		_slider.min_value = replay.get_start_time()
		_slider.value = replay.get_time()
		_slider.set_block_signals(false)
	offset_bottom = -ABOVE_HUD if replay.local_player.team != 0 else -MARGIN
	offset_top = offset_bottom
	_play.text = "Play" if replay.paused else "Pause"
	_clock.text = "%s / %s%s" % [View.minutes(floori(replay.get_time())), View.minutes(floori(replay.get_end_time())), "  live" if replay.is_live() else ""]
	_speed.text = "× %s" % String.num(replay.speed, 3).trim_suffix(".0")
	_view.text = VIEW_NAMES[replay.view]
	var followed: NetPlayer = replay.get_player(replay.followed_id)
	_player.text = followed.player_name if followed else "No one"
	_player.modulate = replay.get_team_color(followed.team if followed else 0).lightened(0.4)


func _unhandled_key_input(event: InputEvent) -> void:
	if not visible or not event.is_pressed():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_SPACE, KEY_K:
			if not event.is_echo():
				_toggle()
		KEY_J:
			replay.seek(replay.get_time() - SKIP_SECONDS)
		KEY_L:
			replay.seek(replay.get_time() + SKIP_SECONDS)
		KEY_HOME:
			replay.seek(0.0)
		KEY_END:
			replay.seek(replay.get_end_time() - (LIVE_MARGIN_SECONDS if replay.is_live() else 0.0))
		KEY_MINUS:
			_shift(-1)
		KEY_EQUAL:
			_shift(1)
		KEY_V:
			_next_view()
		KEY_B:
			_follow(-1)
		KEY_N:
			_follow(1)


func _toggle() -> void:
	replay.paused = not replay.paused


func _shift(steps: int) -> void:
	replay.speed = SPEEDS[clampi(SPEEDS.bsearch(replay.speed) + steps, 0, SPEEDS.size() - 1)]


func _next_view() -> void:
	replay.view = (replay.view + 1) % VIEW_NAMES.size() as NetReplay.View


func _follow(step: int) -> void:
	replay.follow_next(step)
	if replay.view == NetReplay.View.FREE:
		replay.view = NetReplay.View.BEHIND
