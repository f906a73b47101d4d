extends "scenario.gd"
## The server puts the third player 350 m away.


func _play() -> void:
	var client: NetClient = new_client()
	var hat := Node3D.new()
	hat.name = "Hat"
	client.player_variants["top hat"] = PackedScene.new()
	client.player_variants["top hat"].pack(hat)
	hat.free()
	await join_and_spawn(client)
	var enemy: NetClient = new_client()
	enemy.cosmetics = "top hat"
	await join_and_spawn(enemy)
	var seen: NetPlayer = await sight(client, enemy)
	await frames(2)
	expect(seen.cosmetics == "top hat" and seen.scene.name == "Hat", "the variant for the cosmetics")

	print("step: markers")
	var friend: NetClient = new_client()
	await join_and_spawn(friend)
	var id: int = friend.local_player.id
	await until(func() -> bool: return client.get_team_markers().get(id, Transform3D()).origin.distance_to(Vector3(0.0, 0.0, -350.0)) < 2.0)
	expect(client.get_team_markers().keys() == [id] and enemy.get_team_markers().is_empty(), "markers of teammates alone")
	await until(func() -> bool: return not client.get_player(id).in_view)
	expect(not client.get_player(id).visible and client.get_players().size() == 3, "the far player to be hidden, but in the match")

	print("step: predicted others")
	await until(func() -> bool: return client.get_stats()["buffer_ms"] > 0.0)
	client.other_players = NetClient.OtherPlayers.PREDICTED
	await frames(3)
	for frame: int in 20:
		expect(client.get_stats()["buffer_ms"] <= 0.0, "the others to be drawn no earlier than the server's last word")
		await process_frame
	client.other_players = NetClient.OtherPlayers.INTERPOLATED

	print("step: effects")
	var open: Dictionary[int, int] = {}
	var verdicts: Dictionary[Array, bool] = {}
	client.effect_predicted.connect(func(effect: int, kind: NetClient.Effect, _at: Vector3) -> void: open[effect] = kind)
	for verdict: Signal in [client.effect_confirmed, client.effect_cancelled]:
		verdict.connect(func(effect: int, kind: NetClient.Effect) -> void:
			expect(open.get(effect) == kind and open.erase(effect), "one verdict for effect %d" % effect)
			verdicts[[verdict.get_name(), kind]] = true)
	await hold(client, Vector2.ZERO, aim_at(client, seen.position + Vector3.UP), NetClient.Buttons.FIRE,
		func() -> bool: return verdicts.has_all([[&"effect_confirmed", NetClient.Effect.SHOT], [&"effect_confirmed", NetClient.Effect.HIT]]))
	# These shots never reach the server.
	client.simulated_loss_percent = 100.0
	var count: int = open.size()
	await hold(client, Vector2.ZERO, Vector3.ZERO, NetClient.Buttons.FIRE, func() -> bool: return open.size() >= count + 3)
	await pause(0.5)
	client.simulated_loss_percent = 0.0
	await until(func() -> bool: return open.is_empty())
	expect(verdicts.has([&"effect_cancelled", NetClient.Effect.SHOT]), "a lost shot to be cancelled")
