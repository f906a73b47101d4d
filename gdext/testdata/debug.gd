extends "scenario.gd"


func _play() -> void:
	var client: NetClient = new_client()
	client.debug_net_graph = true
	client.debug_collision = true
	client.debug_hitboxes = true
	await join_and_spawn(client)
	var other: NetClient = new_client()
	await join_and_spawn(other)
	var seen: NetPlayer = await sight(client, other)
	expect(part(client, "CollisionView").get_child_count() > 1, "the map's triangles and the boxes")

	print("step: hitboxes")
	await hold(other, Vector2.RIGHT, other.local_player.aim, 0, func() -> bool: return seen.velocity.length() > 4.0)
	# This handler runs one frame after the one that the shot was aimed in.
	var aimed_at: Array[Vector3] = [Vector3.ZERO, Vector3.INF]
	client.shot_fired.connect(func(_id: int, _from: Vector3, _to: Vector3) -> void: aimed_at[1] = aimed_at[0], CONNECT_ONE_SHOT)
	while aimed_at[1] == Vector3.INF:
		aimed_at[0] = seen.position
		other.set_input(Vector2.RIGHT, other.local_player.aim.y, 0.0, 0)
		var aim: Vector3 = aim_at(client, seen.position + Vector3.UP)
		client.set_input(Vector2.ZERO, aim.y, aim.x, NetClient.Buttons.FIRE)
		await process_frame
	client.set_input(Vector2.ZERO, 0.0, 0.0, 0)
	var points: PackedVector3Array = part(client, "HitboxView").get_child(0).mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var crown: Vector3 = Array(points.slice(2)).reduce(func(a: Vector3, b: Vector3) -> Vector3: return a if a.y >= b.y else b)
	expect(crown.distance_to(aimed_at[1] + Vector3.UP * 1.8) < 0.002, "the head that was drawn at %s, not at %s" % [aimed_at[1], crown])

	print("step: the input buffer")
	await until(func() -> bool: return part(client, "NetGraph")._latest["input_buffer_ms"] > 0.0)
	expect(Performance.get_custom_monitor(&"Salient/input_buffer_ms") == client.get_stats()["input_buffer_ms"], "a monitor of it")

	print("step: a bad network")
	client.simulated_latency_ms = 300
	client.simulated_jitter_ms = 20
	client.simulated_loss_percent = 20.0
	await until(func() -> bool: return client.get_stats()["round_trip_ms"] > 200.0 and client.get_stats()["loss_percent"] > 10.0)
	expect(Performance.get_custom_monitor(&"Salient/round_trip_ms") == client.get_stats()["round_trip_ms"], "the monitor to agree")
	await until(func() -> bool: return part(client, "NetGraph")._latest["prediction_ms"] > 200.0)
	client.free()
	expect(not Performance.has_custom_monitor(&"Salient/round_trip_ms"), "the monitors to go with their node")
