extends "scenario.gd"
## The Go test has put the manual's example in example.gd.


func _play() -> void:
	var names: Array[String] = []
	for values: Dictionary in [NetClient.State, NetClient.Buttons, NetClient.MapDisplay, NetClient.Effect, NetClient.OtherPlayers, NetPlayer.Stance, NetEntity.Kind, NetMatch.Phase,
			NetDamage.Cause, NetDamage.Zone, NetSpace.Mask, NetHit.Passage, NetClient.Audience]:
		names.append_array(values.keys())
	var client: NetClient = new_client()
	names.append_array(client.get_stats().keys())
	names.append_array(NetClient._Actions.defaults().keys().map(str).filter(func(action: String) -> bool: return "weapon_" not in action))
	client.free()
	print("names: ", " ".join(names))

	var example: NetClient = load("res://example.gd").new()
	example.server_address = "127.0.0.1:%d" % port
	root.add_child(example)
	await example.spawned
	await frames(2)
	var start: Vector3 = root.get_camera_3d().position
	Input.action_press(&"ui_up")
	await until(func() -> bool: return absf(root.get_camera_3d().position.x - start.x) > 1.0)
