extends "scenario.gd"
## The scene holds the duel's map. The server goes to the courtyard, and comes back within one frame.


func _play() -> void:
	var level := Node3D.new()
	level.scene_file_path = "res://duel.tscn"
	var client := NetClient.new()
	client.server_address = "127.0.0.1:%d" % port
	level.add_child(client)
	root.add_child(level)
	var wall := MeshInstance3D.new()
	level.add_child(wall)
	var other: NetClient = new_client()
	await join_and_spawn(other)
	await until(func() -> bool: return client.local_player.alive and entity_of(client, "lift") != null and client.get_players().size() == 2)
	expect(part(client, "Map").get_child_count() == 0, "the scene to be the map")

	var heard: Array[String] = []
	client.player_left.connect(heard.append.bind("left").unbind(2))
	client.player_joined.connect(heard.append.bind("joined").unbind(2))
	client.connected_to_server.connect(heard.append.bind("connected"))
	client.server_disconnected.connect(heard.append)
	client.map_changing.connect(func() -> void:
		heard.append("changing")
		expect(client.get_players().is_empty() and client.get_entities().is_empty() and client.local_player.id == 0, "nothing of the old match")
		expect(client.get_state() == NetClient.State.CONNECTING and client.get_status() == "Loading the next map…", "word of it"))

	print("change")
	await _arrive(client, "courtyard")
	expect(heard == ["left", "left", "changing", "connected", "joined", "joined"], "not %s" % [heard])
	expect(part(client, "Map").get_child_count() > 0 and not wall.is_visible_in_tree(), "the server's map in place of the scene's")
	await until(func() -> bool: return other.local_player.alive)
	expect(client.get_player(other.local_player.id) != null, "the other's new id")

	heard.clear()
	print("change")
	while not FileAccess.file_exists("res://changed"):
		OS.delay_msec(20)
	OS.delay_msec(1000)
	await _arrive(client, "duel")
	expect(heard == ["left", "left", "changing", "connected", "joined", "joined"], "one change, not %s" % [heard])
	expect(part(client, "Map").get_child_count() == 0 and wall.is_visible_in_tree(), "the scene's level again")
	await until(func() -> bool: return entity_of(client, "fence") != null)
	var start: Vector3 = client.local_player.server_position
	Input.action_press(&"salient_move_forward")
	await until(func() -> bool: return client.local_player.server_position.distance_to(start) > 1.0)


func _arrive(client: NetClient, map_name: String) -> void:
	await until(func() -> bool: return client.get_map_name() == map_name and client.local_player.on_floor and client.get_players().size() == 2)
	await frames(2)
