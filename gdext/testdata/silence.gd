extends "scenario.gd"


func _play() -> void:
	var client: NetClient = new_client()
	client.auto_reconnect = true
	await join_and_spawn(client)
	var team: int = client.local_player.team
	client.simulated_loss_percent = 100.0
	await client.server_disconnected
	client.simulated_loss_percent = 0.0
	await process_frame
	expect(client.get_status().begins_with("Reconnecting"), "the status to say so, not: " + client.get_status())
	await client.spawned
	expect(client.local_player.team == team, "the same team")
