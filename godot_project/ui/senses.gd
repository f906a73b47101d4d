extends "res://ui/view.gd"
## Dulls the player's sight and hearing under fire, when downed and under water.

const BLOOD := Color(0.35, 0.0, 0.0)
## How much of the hearing full suppression and being downed each take.
const SUPPRESSED_MUFFLING: float = 0.55
const DOWNED_MUFFLING: float = 0.7

@export var effects: NetEffects

var _suppression: float = 0.0

@onready var _water: ColorRect = $Water
@onready var _edges: TextureRect = $Edges


func _process(delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	var is_downed: bool = Mechanics.is_downed(client, player)
	var amount: float = Mechanics.number(client, player, &"suppression.amount") if player.alive else 0.0
	_suppression = lerpf(_suppression, amount, minf(12.0 * delta, 1.0))
	var pulse: float = 0.35 + 0.15 * sin(Time.get_ticks_msec() / 160.0)
	var wound: float = 1.0 if is_downed else pulse if player.alive and Mechanics.flag(client, player, &"bleeding.is_bleeding") else 0.0
	_edges.modulate = Color(BLOOD if wound > _suppression else Color.BLACK, maxf(wound, _suppression))
	_edges.visible = _edges.modulate.a > 0.01
	_water.visible = player.alive and player.underwater
	effects.muffling = DOWNED_MUFFLING if is_downed else SUPPRESSED_MUFFLING * snappedf(_suppression, 0.01)
