extends "scenario.gd"


func _play() -> void:
	# This one stays, and hears from the server who is in the match.
	var witness: NetClient = new_client()
	var present: Dictionary[int, bool] = {}
	witness.player_joined.connect(func(id: int, _name: String) -> void: present[id] = true)
	witness.player_left.connect(func(id: int, _name: String) -> void: present.erase(id))
	await join(witness)
	await until(func() -> bool: return present.erase(witness.get_local_id()))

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
			expect(client.get_state() == NetClient.STATE_DISCONNECTED, "to be disconnected")
			client.free()

	# A handler reconnects.
	var twice: NetClient = new_client()
	twice.connected_to_server.connect(twice.connect_to_server.bind("127.0.0.1", port), CONNECT_ONE_SHOT)
	await join(twice)
	await twice.connected_to_server
	await until(func() -> bool: return present.keys() == [twice.get_local_id()])
	twice.free()
	await until(func() -> bool: return present.is_empty())

	# Freed at every stage of joining, in the tree and out of it.
	for frames: int in 12:
		var brief: NetClient = new_client()
		if frames % 3 == 0:
			root.remove_child(brief)
		brief.connect_to_server("127.0.0.1", port)
		for frame: int in frames:
			await process_frame
		brief.free()
	await pause(0.3)
	await until(func() -> bool: return present.is_empty())
	# The witness is still connected when Godot quits.
