extends "res://ui/view.gd"
## The middle of the screen: the crosshair or a scope, hit markers, and the direction of incoming damage.

const Crosshair := preload("res://addons/salient/placeholders/crosshair.gd")
const Viewmodel := preload("res://game/viewmodel.gd")

const INDICATOR_SECONDS: float = 1.5
const INDICATOR_RADIUS: float = 130.0
const FULL_FLASH_DAMAGE: float = 20.0
const KILL_SECONDS: float = 2.5

## The seconds left to point at each attacker, by id.
var _damage_indicators: Dictionary[int, float] = {}
var _kill_left: float = 0.0

@onready var _crosshair: Crosshair = $Crosshair
@onready var _hurt: TextureRect = $Hurt
@onready var _kill: Label = $Kill


func _ready() -> void:
	client.player_hit.connect(_on_player_hit)
	client.player_killed.connect(_on_player_killed)
	client.entity_hit.connect(_crosshair.mark.bind(Color.GOLD).unbind(3))
	client.get_event(&"downed.went_down").connect(_on_went_down)
	client.spawned.connect(func(_yaw: float) -> void: _damage_indicators.clear())


func _process(delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	_crosshair.visible = player.alive and can_shoot(player)
	_crosshair.spread = player.spread
	_hurt.modulate.a = move_toward(_hurt.modulate.a, 0.0, delta * 1.5)
	_hurt.visible = _hurt.modulate.a > 0.0
	_kill_left = maxf(_kill_left - delta, 0.0)
	_kill.modulate.a = minf(_kill_left * 2.0, 1.0)
	for id: int in _damage_indicators.keys():
		_damage_indicators[id] -= delta
		if _damage_indicators[id] <= 0.0:
			_damage_indicators.erase(id)
	queue_redraw()


func _draw() -> void:
	var player: NetLocalPlayer = client.local_player
	if not player.alive:
		return
	var middle: Vector2 = size / 2.0
	if player.zoom >= Viewmodel.SCOPE_ZOOM and not player.enclosed:
		var lens: float = size.y * 0.46
		draw_arc(middle, lens + size.x / 2.0, 0.0, TAU, 96, Color.BLACK, size.x)
		for arm: Vector2 in [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]:
			draw_line(middle + arm * 30.0, middle + arm * lens, Color.BLACK, 2.0)
	for id: int in _damage_indicators:
		var attacker: NetPlayer = client.get_player(id)
		if attacker != null and attacker.in_view:
			var towards: Vector3 = (attacker.position - player.position).rotated(Vector3.UP, -client.look.y)
			var angle: float = atan2(towards.z, towards.x)
			draw_arc(middle, INDICATOR_RADIUS, angle - 0.3, angle + 0.3, 12, Color(1.0, 0.15, 0.1, _damage_indicators[id] / INDICATOR_SECONDS), 8.0)


func _on_player_hit(attacker_id: int, victim_id: int, damage: int) -> void:
	if victim_id == client.local_player.id:
		_hurt.modulate.a = maxf(_hurt.modulate.a, minf(damage / FULL_FLASH_DAMAGE, 1.0))
		if attacker_id != victim_id:
			_damage_indicators[attacker_id] = INDICATOR_SECONDS
	else:
		_crosshair.mark(Color.WHITE)


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	if attacker_id == client.local_player.id and victim_id != attacker_id:
		_crosshair.mark(Color.RED)
		_kill.text = "You killed " + name_of(victim_id)
		_kill_left = KILL_SECONDS


func _on_went_down(victim_id: int, attacker_id: int) -> void:
	if attacker_id == client.local_player.id and victim_id != attacker_id:
		_crosshair.mark(Color.RED)
		_kill.text = "You downed " + name_of(victim_id)
		_kill_left = KILL_SECONDS
