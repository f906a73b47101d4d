extends Label
## Steps up to shoot at the range, and shows each hit that the server confirms.

@export var client: NetClient


func _ready() -> void:
	client.connected_to_server.connect(client.send_message.bind("step_up", PackedByteArray()))
	client.player_hit.connect(_on_player_hit)
	client.entity_hit.connect(_on_entity_hit)


func _on_player_hit(attacker_id: int, victim_id: int, damage: int) -> void:
	if attacker_id == client.local_player.id and victim_id != attacker_id:
		var zone: String = NetDamage.Zone.keys()[client.last_damage.zone]
		text = "%s: %d to the %s" % [client.last_damage.weapon.capitalize(), damage, zone.to_lower()]


func _on_entity_hit(_attacker_id: int, entity_id: int, damage: int) -> void:
	var entity: NetEntity = client.get_entity(entity_id)
	if entity != null:
		text = "%d to the %s" % [damage, entity.variant.capitalize().to_lower()]
