extends "scenario.gd"
## The Go test stops the whole process for longer than the server waits.


func _play() -> void:
	var client: NetClient = new_client()
	client.auto_reconnect = true
	await join_and_spawn(client)
	var team: int = client.local_player.team
	print("process: ", OS.get_process_id())
	var reason: String = await client.server_disconnected
	expect("timed out" in reason, "a time-out, not: " + reason)
	await client.spawned
	expect(client.local_player.team == team, "the same team")
