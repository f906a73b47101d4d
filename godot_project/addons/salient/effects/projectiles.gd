extends RefCounted
## Follows projectiles, to play a sound when one turns to smoke.

const _Mixer := preload("mixer.gd")

var _client: NetClient
var _mixer: _Mixer
## Those that will leave smoke.
var _unlit: Array[NetEntity] = []


func _init(client: NetClient, mixer: _Mixer) -> void:
	_client = client
	_mixer = mixer
	client.entity_appeared.connect(_on_entity_appeared)
	client.entity_disappeared.connect(_on_entity_disappeared)


func reset() -> void:
	_unlit.clear()


func update() -> void:
	for i: int in range(_unlit.size() - 1, -1, -1):
		if _unlit[i].smoke_radius > 0.0:
			_mixer.play("smoke", _unlit[i].position, _unlit[i].variant)
			_unlit.remove_at(i)


func _on_entity_appeared(entity: NetEntity) -> void:
	if entity.kind != NetEntity.Kind.PROJECTILE or entity.smoke_radius > 0.0:
		return
	if _client.get_rule("projectiles.%s.smoke_m" % entity.variant, 0.0) > 0.0:
		_unlit.append(entity)


func _on_entity_disappeared(entity: NetEntity) -> void:
	_unlit.erase(entity)
