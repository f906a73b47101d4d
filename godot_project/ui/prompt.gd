extends Label
## Says what the use key would do, and how the vehicle under the player is faring.

var client: NetClient


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	var entity: NetEntity = client.get_entity(player.vehicle_id if player.vehicle_id != 0 else player.usable_id)
	if entity == null:
		text = "W and S climb" if player.on_ladder else ""
		return
	var title: String = entity.variant.capitalize()
	if player.vehicle_id != 0:
		var keys: String = "WASD drive    Space brake    E leave" if player.seat == 0 else "E leave"
		text = "%s  %d%%    %.0f km/h\n%s" % [title, ceili(entity.health_share * 100.0), entity.velocity.length() * 3.6, keys]
	elif entity.kind == NetEntity.Kind.VEHICLE:
		text = "E  Enter %s" % title
	else:
		text = "E  Use %s" % title
