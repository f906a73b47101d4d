extends "scenario.gd"
## Nobody answers on the port.


func _play() -> void:
	var client: NetClient = new_client()
	_call_before_connecting(client)
	client.callv("connect_to_server", [7, "seven"])
	client.callv("select_weapon", [])
	client.callv("set_input", ["forward", 0.0, 0.0, 0])
	client.set_input(Vector2(NAN, 0.0), 0.0, 0.0, 0)
	client.select_weapon(1)
	expect(client.send_chat("hello") == ERR_UNAVAILABLE and client.send_message("ready") == ERR_UNAVAILABLE, "nothing to be sent")
	var outside := NetClient.new()
	outside.connect_to_server("127.0.0.1", port)
	outside.free()

	for target: Array in [["127.0.0.1", 0], ["127.0.0.1:seven", port], ["fe80::1", port], ["127.0.0.1", port]]:
		var started: int = Time.get_ticks_msec()
		client.callv("connect_to_server", target)
		expect(Time.get_ticks_msec() - started < 500, "connect_to_server to return at once")
		expect(client.get_state() == NetClient.State.CONNECTING, "to be connecting")
		var reason: String = await client.connection_failed
		expect(client.get_state() == NetClient.State.DISCONNECTED, "to be disconnected inside the handler")
		expect(client.get_status() == "Could not connect: " + reason, "the status to say why")
		print("reason: ", reason)


func _call_before_connecting(client: NetClient) -> void:
	for method: Dictionary in ClassDB.class_get_method_list(&"SalientLink", true):
		if method["args"].is_empty():
			client._link.call(method["name"])
	for method: Dictionary in client.get_script().get_script_method_list():
		if method["name"].begins_with("get_") and method["args"].is_empty():
			client.call(method["name"])
	for property: Dictionary in client.local_player.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			client.local_player.get(property["name"])
	client.set_input(Vector2.UP, 0.0, 0.0, NetClient.Buttons.FIRE)
	expect(client.local_player.position == Vector3.ZERO and not client.local_player.alive, "no local player")
	expect(client.get_players().is_empty() and client.get_player(1) == null, "no other player")
