extends "demo_scenario.gd"
## Joins a short match of Warfare through the demo's menu, and then watches the replay on the command line.


func _play() -> void:
	await start_demo()
	(menu("Server") as LineEdit).text = "127.0.0.1:%d" % port
	(menu("Password") as LineEdit).text = "sesame"
	press("Join")
	await next_game()
	await until(func() -> bool: return texts(view("Squad")).has("Squad 1   [N]") and client.match_state.phase == NetMatch.Phase.PLAYING)
	await frames(2)
	var standing: Array[String] = texts(view("Standing"))
	expect(standing[0] == "2" and standing[1].begins_with("0:") and standing[2] == "2", "the scores and the clock, not %s" % [standing])

	print("step: a new squad")
	for code: Key in [KEY_N, KEY_DOWN, KEY_ENTER]:
		tap(code)
		await frames(2)
	await until(func() -> bool: return texts(view("Squad")) == ["Squad 2   [N]", "Player  (leader)"])

	print("step: results")
	await until(func() -> bool: return texts(view("Scoreboard")).has("A draw"))
	expect(texts(table(0)).slice(5) == ["Sq.", "Player", "0", "0", "0", "2"], "the squad, not %s" % [texts(table(0))])
	await client.map_changing
	expect((menu("Status") as Label).text == "Loading the next map…", "word of the next map")
	await until(func() -> bool: return view("Hud").is_visible_in_tree() and view("Standing").visible)
	expect(not view("Scoreboard").visible, "the results to be gone")

	print("step: the viewer")
	tap(KEY_ESCAPE)
	await frames(2)
	press("Leave")
	await next_game()
	(menu("Replay") as LineEdit).text = OS.get_cmdline_user_args()[0]
	(menu("Password") as LineEdit).text = "sesame"
	(menu("WatchPassword") as LineEdit).text = "for spectators"
	press("Watch")
	await until(func() -> bool: return current_scene.name == "Viewer")
	expect((current_scene.get_node(^"NetReplay") as NetReplay).watch_password == "for spectators", "the viewer not to get the game's password")
	await until(func() -> bool: return (current_scene.get_node(^"NetReplay") as NetReplay).get_state() == NetClient.State.CONNECTED)
