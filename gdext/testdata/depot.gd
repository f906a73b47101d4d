extends "demo_scenario.gd"
## Goes through the demo's menu: to a server, back, and into a local match on its own level.


func _play() -> void:
	await start_demo()
	await frames(3)
	expect(client.get_state() == NetClient.State.DISCONNECTED and menu("Local").has_focus(), "the menu to wait")
	var used: Array = current_scene.find_children("*", "", true, false).map(func(node: Node) -> Variant: return node.get_script())
	var kinds: Array = ProjectSettings.get_global_class_list().filter(func(kind: Dictionary) -> bool: return "/salient/nodes/" in kind["path"])
	expect(not kinds.is_empty(), "level nodes")
	for kind: Dictionary in kinds:
		var path: String = kind["path"]
		expect(used.has(load(path)), "the level to use %s" % kind["class"])

	print("step: a server")
	(menu("Name") as LineEdit).text = "Ann"
	(menu("Server") as LineEdit).text = "127.0.0.1:%d" % port
	press("Join")
	await next_game()
	await until(func() -> bool: return client.local_player.alive)
	expect(client.get_map_name() == "duel" and current_scene == game, "the server's map, without the level")
	tap(KEY_ESCAPE)
	await frames(2)
	press("Leave")
	await next_game()

	print("step: a local match")
	(menu("Bots") as SpinBox).value = 3
	await frames(2)
	press("Local")
	await until(func() -> bool: return client.local_player.on_floor and client.get_players().size() == 4)
	expect(client.get_map_name() == "depot" and client.local_player.player_name == "Ann", "the level, and the name from before")
	expect(part(client, "Map").get_child_count() == 0, "the level to draw itself")
	var lift: Node3D = current_scene.get_node(^"West/Lift")
	await until(func() -> bool: return lift.position.y > 0.5 and entity_of(client, "jeep") != null)
	await until(func() -> bool: return client.match_state.phase == NetMatch.Phase.PLAYING)
	expect(client.match_state.mode == "warfare" and client.match_state.seconds_left == 0.0, "Warfare with no clock")
