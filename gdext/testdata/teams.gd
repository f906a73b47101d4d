extends "scenario.gd"
## Both remaining players are in one team, so the server moves the first who dies to the other.


func _play() -> void:
	var clients: Array[NetClient] = [new_client(), new_client(), new_client()]
	var watcher: NetClient = clients[0]
	var mover: NetClient = clients[2]
	for team: String in ["team_1", "team_2"]:
		var model := Node3D.new()
		model.set_meta(&"team", team)
		watcher.player_variants[team] = PackedScene.new()
		watcher.player_variants[team].pack(model)
		model.free()
	for client: NetClient in clients:
		await join_and_spawn(client)
	var seen: NetPlayer = await sight(watcher, mover)
	var before: int = seen.team
	expect(before == watcher.local_player.team, "a teammate")
	clients[1].free()
	await watcher.player_left

	var own: Array[int] = []
	mover.player_team_changed.connect(func(id: int) -> void: own.append(mover.get_player(id).team))
	mover.send_message("die")
	var id: int = await watcher.player_team_changed
	expect(id == seen.id and seen.team == 3 - before, "the same node in the other team")
	await until(func() -> bool: return seen.in_view and seen.scene != null and mover.local_player.alive and not own.is_empty())
	expect(seen.scene.get_meta(&"team") == "team_%d" % seen.team, "the new team's scene")
	expect(own == [3 - before] and mover.local_player.team == 3 - before, "the mover to know too")
