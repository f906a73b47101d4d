extends Label
## Says what the use key would do, and how the vehicle under the player is faring.

var client: NetClient


func _process(_delta: float) -> void:
	var vehicle: int = client.get_local_vehicle_id()
	var i: int = client.get_entity_ids().find(vehicle if vehicle != 0 else client.get_local_usable_id())
	if i < 0:
		text = "W and S climb" if client.is_local_on_ladder() else ""
		return
	var title: String = client.get_entity_names()[i].capitalize()
	if vehicle != 0:
		var keys: String = "WASD drive    Space brake    E leave" if client.get_local_seat() == 0 else "E leave"
		var speed_kph: float = client.get_entity_velocities()[i].length() * 3.6
		text = "%s  %d%%    %.0f km/h\n%s" % [title, ceili(client.get_entity_health_shares()[i] * 100.0), speed_kph, keys]
	elif client.get_entity_kinds()[i] == NetClient.ENTITY_VEHICLE:
		text = "E  Enter %s" % title
	else:
		text = "E  Use %s" % title
