extends "scenario.gd"
## Leaves a match in every way and at every stage, with all the defaults on.


func _play() -> void:
	var witness: NetClient = new_client()
	await join(witness)
	var counts: Array[Array] = []
	for visit: int in 50:
		var level := Node3D.new()
		var client := NetClient.new()
		client.server_address = "127.0.0.1:%d" % port
		level.add_child(client)
		root.add_child(level)
		current_scene = level
		if visit % 5 == 4:
			await frames(visit / 5)
		else:
			await client.connected_to_server
			await frames(2)
		match visit % 3:
			0:
				client.free()
			1:
				client.queue_free()
		var next := PackedScene.new()
		var blank := Node.new()
		next.pack(blank)
		blank.free()
		change_scene_to_packed(next)
		await frames(2)
		unload_current_scene()
		if visit == 4 or visit == 49:
			await pause(0.3)
			await until(func() -> bool: return witness.get_players().size() == 1)
			await frames(2)
			counts.append([Performance.OBJECT_COUNT, Performance.OBJECT_NODE_COUNT, Performance.OBJECT_ORPHAN_NODE_COUNT].map(Performance.get_monitor))
	expect(counts[0] == counts[1], "as many objects, nodes and orphans after 50 visits as after 5, not %s" % [counts])
	# The witness is still connected when Godot quits.
