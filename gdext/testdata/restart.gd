extends "scenario.gd"
## The Go test restarts the server with its key, and then with another.


func _play() -> void:
	var client: NetClient = new_client()
	client.auto_reconnect = true
	await join_and_spawn(client)
	print("in the match")
	var reason: String = await client.server_disconnected
	expect("shut" in reason, "a shutdown, not: " + reason)
	await client.spawned

	print("in the match")
	await client.server_disconnected
	await until(func() -> bool: return not client.get_status().begins_with("Reconnecting") and not client.get_status().begins_with("Disconnected"))
	expect(client.get_state() == NetClient.State.DISCONNECTED and "new key" in client.get_status(), "a refusal, not: " + client.get_status())

	print("step: the player chooses to trust the new key")
	await join(client)
