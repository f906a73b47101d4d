extends "res://ui/view.gd"
## Says what the use key would do, and shows the state of the player's vehicle.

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
	var keys: String = "[WASD] Drive    [%s] Brake    " % Actions.describe(&"salient_jump") if player.seat == 0 else ""
	return "%s  %d%%    %.0f km/h\n%s[%s] Leave" % [title, ceili(entity.health_share * 100.0), entity.velocity.length() * 3.6, keys, use]
