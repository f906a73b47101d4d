extends "scenario.gd"


func _play() -> void:
	var client: NetClient = new_client()
	var heard: Array[String] = []
	client.download_progressed.connect(func(received: int, total: int) -> void:
		if received == total:
			heard.append("downloaded"))
	client.connected_to_server.connect(func() -> void: heard.append("connected"))
	client.spawned.connect(func(_yaw: float) -> void: heard.append("spawned"))
	await join(client)
	await until(func() -> bool: return "spawned" in heard and client.local_player.on_floor)
	expect(heard == ["downloaded", "connected", "spawned"], "the signals of a first join, not %s" % [heard])
	expect(client.get_state() == NetClient.State.CONNECTED and client.local_player.alive, "a living player")
	expect(client.local_player.magazine_size == 30 and client.local_player.ammo == 30, "a full rifle")

	var start: Vector3 = client.local_player.position
	var yaw: float = client.local_player.aim.y + 0.03
	client.set_input(Vector2(0.0, -1.0), yaw, 0.0, 0)
	await until(func() -> bool: return client.local_player.velocity.length() > 1.0)
	var heading: Vector3 = client.local_player.velocity.normalized()
	expect(heading.dot(Basis(Vector3.UP, yaw) * Vector3.FORWARD) > 0.99, "forward to be Godot's forward, not %s" % heading)
	client.set_input(Vector2(0.1, -1.0), yaw, 0.0, NetClient.Buttons.SPRINT | NetClient.Buttons.JUMP)
	await until(func() -> bool: return start.distance_to(client.local_player.position) > 4.0)
	client.set_input(Vector2.ZERO, yaw, 0.0, 0)
	await until(func() -> bool: return client.local_player.velocity == Vector3.ZERO)
	await pause(1.0)

	var end: Vector3 = client.local_player.position
	expect(start.distance_to(end) > 3.0, "a walk of some metres, not from %s to %s" % [start, end])
	expect(end == client.local_player.server_position, "the reported position to be the predicted one")
	print("at rest: %d %s" % [client.local_player.id, PackedVector3Array([end]).to_byte_array().hex_encode()])

	var reason: String = await client.server_disconnected
	expect(client.get_state() == NetClient.State.DISCONNECTED, "to be disconnected inside the handler")
	print("reason: ", reason)
