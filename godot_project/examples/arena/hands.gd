extends Node3D
## The weapon in the local player's hands. Each child is a model, named after its weapon in the rules.
##
## The models are drawn small and close, within the player's own radius, so that they never reach into a wall.

## How far the weapon moves when it bobs, kicks and is put away, in the camera's space.
const BOB := Vector3(0.004, 0.003, 0.0)
const KICK := Vector3(0.0, 0.004, 0.035)
const LOWERED := Vector3(0.0, -0.1, 0.0)
## In shares of a kick or a draw a second.
const RECOVERY: float = 4.0

@export var client: NetClient

var _weapon: String = ""
var _carried: int = 0
var _kick: float = 0.0
var _lowered: float = 0.0

@onready var _rest: Vector3 = position


func _ready() -> void:
	client.local_player.fired.connect(_on_fired.unbind(2))
	client.launched.connect(_on_fired.unbind(1))


func _process(delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	visible = player.alive
	_draw_new_pickup(player)
	if player.weapon != _weapon:
		_show(player.weapon)
	_kick = move_toward(_kick, 0.0, RECOVERY * delta)
	_lowered = move_toward(_lowered, 0.0, RECOVERY * delta)
	var phase: float = player.stride * TAU
	position = _rest + BOB * Vector3(sin(phase), cos(2.0 * phase), 0.0) + LOWERED * _lowered
	if _weapon == "blade":
		rotation = Vector3(-0.9, 1.1, 0.0) * sin(_kick * PI)
	else:
		position += KICK * _kick * _kick
		rotation = Vector3(0.2 * _kick * _kick, 0.0, 0.0)


# A pickup goes into the first empty slot, which is the last that is then filled.
func _draw_new_pickup(player: NetLocalPlayer) -> void:
	var carried: int = player.weapons.size() - player.weapons.count("")
	if carried > _carried and carried > 2:
		client.select_weapon(carried - 1)
	_carried = carried


func _show(weapon: String) -> void:
	_weapon = weapon
	_lowered = 1.0
	for model: Node3D in get_children():
		model.visible = model.name == weapon.to_pascal_case()
		if model.visible:
			client.muzzle = model.get_node_or_null(^"Muzzle")


func _on_fired() -> void:
	_kick = 1.0
