extends "scenario.gd"


func _play() -> void:
	var client: NetClient = new_client()
	client.auto_connect = true
	client.server_disconnected.connect(func(reason: String) -> void: expect(false, "to stay connected: " + reason))
	await client.connected_to_server
	var id: int = client.local_player.id

	client.set_input(Vector2(0.0, -1.0), client.local_player.aim.y, 0.0, 0)
	OS.delay_msec(15000)
	await process_frame
	await process_frame
	expect(client.local_player.velocity.length() < 1.0, "the keys to be let go while the game hangs")
	await pause(0.5)
	expect(client.get_state() == NetClient.State.CONNECTED and client.local_player.id == id, "the same player")
