extends "scenario.gd"


func _play() -> void:
	# This one stays, and hears from the server who is in the match.
	var witness: NetClient = new_client()
	var present: Dictionary[int, bool] = {}
	witness.player_joined.connect(func(id: int, _name: String) -> void: present[id] = true)
	witness.player_left.connect(func(id: int, _name: String) -> void: present.erase(id))
	await join(witness)
	await until(func() -> bool: return present.erase(witness.local_player.id))

	var endings: Array[Callable] = [
		func(client: NetClient) -> void: client.disconnect_from_server(),
		func(client: NetClient) -> void: client.queue_free(),
		func(client: NetClient) -> void: root.remove_child(client),
	]
	for ending: Callable in endings:
		var client: NetClient = new_client()
		client.connected_to_server.connect(ending.bind(client))
		client.spawned.connect(func(_yaw: float) -> void:
			expect(client.is_queued_for_deletion(), "no signal after a disconnect"))
		client.download_progressed.connect(func(_received: int, _total: int) -> void: expect(false, "the map to be cached"))
		await join(client)
		await pause(0.3)
		await until(func() -> bool: return present.is_empty())
		if is_instance_valid(client):
			expect(client.get_state() == NetClient.State.DISCONNECTED, "to be disconnected")
			client.free()

	# A handler reconnects.
	var twice: NetClient = new_client()
	twice.connected_to_server.connect(twice.connect_to_server.bind("127.0.0.1", port), CONNECT_ONE_SHOT)
	await join(twice)
	await twice.connected_to_server
	await until(func() -> bool: return present.keys() == [twice.local_player.id])
	await process_frame
	twice.free()
	await until(func() -> bool: return present.is_empty())

	# A handler of any signal of a join, or of its end, may be the one that ends the session.
	for title: String in ["status_changed", "player_joined", "spawned", "entity_appeared"]:
		var client := NetClient.new()
		client.server_address = "127.0.0.1:%d" % port
		var heard: Array[bool] = []
		client.connect(title, func(_a: Variant = null, _b: Variant = null) -> void:
			heard.append(true)
			root.remove_child(client)
			client.queue_free())
		root.add_child(client)
		await until(func() -> bool: return not heard.is_empty())
		await frames(2)
		expect(heard.size() == 1, "one %s" % title)
	await until(func() -> bool: return present.is_empty())
	# The witness is still connected when Godot quits.
