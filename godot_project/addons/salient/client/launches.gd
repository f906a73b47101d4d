extends RefCounted
## Emits [signal NetCues.launched]. A client is not told of others' launches, but a new projectile shows one, if someone
## who could have launched it is near.

## A projectile is first seen at most REACH_M from its launcher, plus what it flies in UNSEEN_S.
const REACH_M: float = 3.0
const UNSEEN_S: float = 0.25

var _client: NetClient


func _init(client: NetClient) -> void:
	_client = client
	client.launched.connect(_on_launched)
	client.entity_appeared.connect(_on_entity_appeared)


func _on_launched(_from: Vector3) -> void:
	_client.cues.launched.emit(_client.local_player)


func _on_entity_appeared(entity: NetEntity) -> void:
	if entity.kind != NetEntity.Kind.PROJECTILE or entity.smoke_radius > 0.0:
		return
	if entity.owner_id != 0 and entity.owner_id == _client.local_player.id:
		return
	var launcher: NetPlayer = null
	var least_m: float = REACH_M + entity.velocity.length() * UNSEEN_S
	for player: NetPlayer in _client.get_players():
		if not player.in_view or player is NetLocalPlayer or entity.owner_id not in [0, player.id]:
			continue
		var offset: Vector3 = entity.position - player.eye_position
		if offset.length() < least_m and offset.dot(entity.velocity) > 0.0 and _launches(player, entity):
			least_m = offset.length()
			launcher = player
	if launcher != null:
		_client.cues.launched.emit(launcher)


func _launches(player: NetPlayer, projectile: NetEntity) -> bool:
	return not player.weapon.is_empty() and _client.get_rule("weapons.%s.launches" % player.weapon) == projectile.variant
