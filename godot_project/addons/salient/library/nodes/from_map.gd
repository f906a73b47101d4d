extends Node3D
## Stands in for the library's level nodes on a map that the client has no scene of.

## The most that are drawn. A map may have any triggers that its server likes.
const MAX_NODES: int = 1024


func _init(client: NetClient) -> void:
	var played: Dictionary[String, bool] = {}
	for rule: StringName in client.declaration.get_rules():
		played[rule.get_slice(".", 0)] = true
	for trigger: Dictionary in client._link.get_library_triggers():
		if trigger["mechanic"] in played and get_child_count() < MAX_NODES:
			add_child(_node_of(client, trigger))


static func _node_of(client: NetClient, trigger: Dictionary) -> SalientTrigger:
	var node: SalientTrigger
	match trigger["mechanic"]:
		"jump_pad":
			node = SalientJumpPad.new()
		"teleporter":
			node = SalientTeleporter.new()
		"pickup":
			node = _pickup_of(client, trigger)
		_:
			node = SalientDamageZone.new()
	var yaw: float = trigger["yaw"]
	node.rotation.y = yaw
	node.position = trigger["centre"]
	node.size = trigger["size"]
	return node


static func _pickup_of(client: NetClient, trigger: Dictionary) -> SalientPickup:
	var kind: int = trigger["kind"]
	if kind < 0 and &"pickup.kind" in client.declaration.get_rules():
		kind = type_convert(client.get_rule(&"pickup.kind"), TYPE_INT)
	var pickup := SalientPickup.new()
	pickup.kind = clampi(kind, 0, SalientPickup.Kind.size() - 1) as SalientPickup.Kind
	return pickup
