extends "scenario.gd"
## Nobody answers on the port.


func _play() -> void:
	var client: NetClient = new_client()
	_call_before_connecting(client)
	client.callv("connect_to_server", [7, "seven"])
	client.callv("connect_to_server", ["127.0.0.1"])
	client.callv("set_input", ["forward", 0.0, 0.0, 0])
	client.set_input(Vector2(NAN, 0.0), 0.0, 0.0, 0)
	expect(client.get_map_chunk_arrays(0).is_empty(), "no chunk")

	for target: Array in [["127.0.0.1", 0], ["127.0.0.1", 70000], ["::1", port], ["127.0.0.1", port]]:
		var started: int = Time.get_ticks_msec()
		client.callv("connect_to_server", target)
		expect(Time.get_ticks_msec() - started < 500, "connect_to_server to return at once")
		expect(client.get_state() == NetClient.STATE_CONNECTING, "to be connecting")
		var reason: String = await client.connection_failed
		expect(client.get_state() == NetClient.STATE_DISCONNECTED, "to be disconnected inside the handler")
		print("reason: ", reason)


func _call_before_connecting(client: NetClient) -> void:
	var fresh := NetClient.new()
	expect([fresh.server_address, fresh.server_port, fresh.auto_connect] == ["127.0.0.1", 7777, true], "the defaults")
	fresh.free()

	for method: Dictionary in ClassDB.class_get_method_list(&"NetClient", true):
		var arguments: Array = method["args"]
		var method_name: String = method["name"]
		if arguments.is_empty():
			client.call(method_name)
	client.set_input(Vector2.UP, 0.0, 0.0, NetClient.BUTTON_FIRE)
	expect(client.get_local_position() == Vector3.ZERO and not client.is_local_alive(), "no local player")
	expect(client.get_player_ids().is_empty() and client.find_player_name(1) == "", "no other player")
