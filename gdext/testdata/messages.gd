extends "scenario.gd"
## The server echoes game messages, and announces their names in chat.


func _play() -> void:
	var client := NetClient.new()
	client.server_address = "127.0.0.1:%d" % port
	client.player_name = "Ann"
	client.debug_collision = true
	root.add_child(client)
	await client.spawned
	var enemy: NetClient = new_client()
	enemy.debug_hitboxes = true
	await join_and_spawn(enemy)
	var id: int = client.local_player.id

	var heard: Array[Array] = []
	enemy.chat_received.connect(func(sender: int, title: String, text: String, team_only: bool) -> void: heard.append([sender, title, text, team_only]))
	enemy.message_received.connect(func(title: String, data: PackedByteArray) -> void: heard.append([title, data]))
	expect(client.send_chat("flank left", true) == OK, "team chat to be sent")
	var echo: Array = await client.chat_received
	expect(echo == [id, "Ann", "flank left", true], "one's own line to come back, not %s" % [echo])
	client.send_chat("[b]grüße[/b]")
	await until(func() -> bool: return heard.size() == 1)
	client.send_message("ready", PackedByteArray([0, 255, 7]))
	await until(func() -> bool: return heard.size() == 3)
	expect(heard == [[id, "Ann", "[b]grüße[/b]", false], ["ready", PackedByteArray([0, 255, 7])], [0, "", "ready", false]], "not %s" % [heard])
	expect(client.send_chat("x".repeat(257)) == ERR_INVALID_PARAMETER, "a long line to be refused")
	expect(client.send_message("big", "x".repeat(1025).to_utf8_buffer()) == ERR_INVALID_PARAMETER, "and a large message")
	expect(range(20).map(func(_i: int) -> Error: return client.send_chat("spam")).has(ERR_BUSY), "a flood to be refused")

	print("step: scores")
	var victim: NetPlayer = await sight(enemy, client)
	var killers: Array[int] = []
	victim.died.connect(killers.append)
	await hold(enemy, Vector2.ZERO, aim_at(enemy, victim.position + Vector3.UP * 0.9), NetClient.Buttons.FIRE, func() -> bool: return not killers.is_empty())
	expect(killers == [enemy.local_player.id] and victim.deaths == 1 and enemy.local_player.kills == 1, "a kill and a death")

	print("step: coming back")
	var team: int = enemy.local_player.team
	await join(enemy)
	await until(func() -> bool: return enemy.local_player.score == 1)
	expect(enemy.local_player.team == team, "the same team")
