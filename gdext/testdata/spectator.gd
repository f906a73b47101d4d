extends "scenario.gd"
## Watches a server whose matches last a few seconds. Its bots play only while someone is connected.


func _play() -> void:
	await join(new_client())
	var replay := NetReplay.new()
	replay.speed = 8.0
	root.add_child(replay)
	var reason: String = await replay.connection_failed
	expect("password" in reason, "a refusal, not: " + reason)
	replay.watch_password = "sesame"
	replay.open()
	await replay.finished
	expect(replay.is_live() and replay.match_state.phase == NetMatch.Phase.RESULTS and replay.match_state.mode == "deathmatch", "the result of a live match")
	var map: String = replay.get_map_name()
	await until(func() -> bool: return replay.get_map_name() not in ["", map])
	await until(func() -> bool: return replay.get_players().size() == 4 and replay.get_players()[0].player_name != "")
