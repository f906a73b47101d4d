extends "res://ui/view.gd"
## Says what the use key would do, and shows the state and the crew of the player's vehicle.

@onready var _label: Label = $Text


func _process(_delta: float) -> void:
	_label.text = _describe(client.local_player) if client.local_player.alive else ""


func _describe(player: NetLocalPlayer) -> String:
	var entity: NetEntity = client.get_entity(player.vehicle_id if player.vehicle_id != 0 else player.usable_id)
	if entity == null:
		return "W and S climb" if player.on_ladder else ""
	var title: String = entity.variant.capitalize()
	var use: String = Actions.describe(&"salient_use")
	if player.vehicle_id == 0:
		return "[%s]  %s %s" % [use, "Enter" if entity.kind == NetEntity.Kind.VEHICLE else "Use", title]
	var state: String = "%s  %d%%" % [title, ceili(entity.health_share * 100.0)]
	var keys := PackedStringArray()
	if not entity.is_fixed:
		state += "    %.0f km/h" % (entity.velocity.length() * 3.6)
	if player.seat == 0 and not entity.is_fixed:
		keys.append("[WASD] Drive    [%s] Brake" % Actions.describe(&"salient_jump"))
	if entity.seats.size() > 1 and not client.get_rule("match.lock_seats"):
		keys.append("[%s] Next seat" % Actions.describe(&"salient_switch_seat"))
	keys.append("[%s] Leave" % use)
	return "%s\n%s\n%s" % [state, _describe_crew(entity), "    ".join(keys)]


# It leaves out the passengers.
func _describe_crew(vehicle: NetEntity) -> String:
	var riders: Dictionary[int, String] = {}
	for rider: NetPlayer in vehicle.get_riders():
		riders[rider.seat] = "you" if rider is NetLocalPlayer else rider.player_name
	var crew := PackedStringArray()
	for seat: int in vehicle.seats.size():
		var turret: NetTurret = vehicle.get_turret(seat)
		if turret != null or seat == 0:
			crew.append("%s: %s" % ["Gunner" if turret != null else "Driver", riders.get(seat, "no one")])
	return "  ·  ".join(crew)
