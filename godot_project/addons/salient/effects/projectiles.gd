extends RefCounted
## Follows projectiles, to tell when one is launched and when one turns to smoke.

const _Armoury := preload("armoury.gd")
const _Mixer := preload("mixer.gd")

## A projectile is first seen at most this far from its launcher, plus what it flies in the next time.
const REACH_M: float = 3.0
const UNSEEN_S: float = 0.25

var _client: NetClient
var _mixer: _Mixer
var _armoury: _Armoury
## It takes the NetPlayer who has launched something.
var _on_launch: Callable
## Those that will leave smoke.
var _unlit: Array[NetEntity] = []


func _init(client: NetClient, mixer: _Mixer, armoury: _Armoury, on_launch: Callable) -> void:
	_client = client
	_mixer = mixer
	_armoury = armoury
	_on_launch = on_launch
	client.launched.connect(_on_launched)
	client.entity_appeared.connect(_on_entity_appeared)
	client.entity_disappeared.connect(_on_entity_disappeared)


func reset() -> void:
	_unlit.clear()


func update() -> void:
	for i: int in range(_unlit.size() - 1, -1, -1):
		if _unlit[i].smoke_radius > 0.0:
			_mixer.play("smoke", _unlit[i].position, _unlit[i].variant)
			_unlit.remove_at(i)


func _on_launched(_from: Vector3) -> void:
	_on_launch.call(_client.local_player)


# Clients are not told of others' launches. A new projectile shows one, if someone who could have launched it is near.
func _on_entity_appeared(entity: NetEntity) -> void:
	if entity.kind != NetEntity.Kind.PROJECTILE or entity.smoke_radius > 0.0:
		return
	if _client.get_rule("projectiles.%s.smoke_m" % entity.variant, 0.0) > 0.0:
		_unlit.append(entity)
	if entity.owner_id != 0 and entity.owner_id == _client.local_player.id:
		return
	var launcher: NetPlayer = null
	var least_m: float = REACH_M + entity.velocity.length() * UNSEEN_S
	for player: NetPlayer in _client.get_players():
		if player.in_view and player is not NetLocalPlayer and _armoury.weapon(player.weapon).launches == entity.variant:
			var offset: Vector3 = entity.position - player.eye_position
			if offset.length() < least_m and offset.dot(entity.velocity) > 0.0:
				least_m = offset.length()
				launcher = player
	if launcher != null:
		_on_launch.call(launcher)


func _on_entity_disappeared(entity: NetEntity) -> void:
	_unlit.erase(entity)
