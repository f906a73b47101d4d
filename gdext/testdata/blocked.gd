extends "scenario.gd"


func _play() -> void:
	var client: NetClient = new_client()
	client.auto_connect = true
	client.server_disconnected.connect(func(reason: String) -> void: expect(false, "to stay connected: " + reason))
	await client.connected_to_server
	var id: int = client.get_local_id()

	client.set_input(Vector2(0.0, -1.0), client.get_local_rotation().y, 0.0, 0)
	OS.delay_msec(15000)
	await process_frame
	await process_frame
	expect(client.get_local_velocity().length() < 1.0, "the keys to be let go while the game hangs")
	await pause(0.5)
	expect(client.get_state() == NetClient.STATE_CONNECTED and client.get_local_id() == id, "the same player")
