extends "demo_scenario.gd"
## Plays the demo on a server with the library's first aid: the player is shot down, revived, and opens the map.

var enemy: NetClient
var mate: NetClient


func _play() -> void:
	await start_demo()
	_compare_libraries()
	await until(func() -> bool: return client.local_player.alive)
	enemy = new_client()
	await join_and_spawn(enemy)
	mate = new_client()
	mate.player_name = "Doc"
	mate.loadout = "medic"
	await join_and_spawn(mate)
	await _go_down()
	await _be_revived()
	await _read_map()


func _compare_libraries() -> void:
	var settings: String = FileAccess.get_file_as_string("res://game/server.toml")
	var served: Array = JSON.parse_string(settings.get_slice("library = ", 1).get_slice("\n", 0))
	for file: String in DirAccess.get_files_at("res://addons/salient/library"):
		var mechanic: String = file.get_slice(".", 0)
		expect(is_same(client.game.get(mechanic), true) == (mechanic in served), "a local match and a server to agree on " + mechanic)


func _go_down() -> void:
	print("step: downed")
	await hold(mate, Vector2.LEFT, mate.local_player.aim, 0, func() -> bool: return mate.local_player.position.distance_to(client.local_player.position) > 1.0)
	var seen: NetPlayer = await sight(enemy, client)
	await until(func() -> bool: return texts(view("Aid")).has("You are down"), func() -> void:
		var aim: Vector3 = aim_at(enemy, seen.position + Vector3.UP * 0.7)
		enemy.set_input(Vector2.ZERO, aim.y, aim.x, NetClient.Buttons.AIM | (NetClient.Buttons.FIRE if Engine.get_process_frames() % 20 == 0 else 0)))
	enemy.free()
	await frames(2)
	var effects: NetEffects = client.get_node(^"Effects")
	expect(not view("Hud").visible and not view("Respawn").visible and effects.muffling > 0.5, "no HUD, no map and dull sound")


func _be_revived() -> void:
	print("step: revived")
	var aim: Vector3 = aim_at(mate, client.local_player.position)
	await hold(mate, Vector2.UP * 0.4, aim, 0, func() -> bool: return mate.local_player.position.distance_to(client.local_player.position) < 1.1)
	var told: Array[String] = []
	await hold(mate, Vector2.ZERO, aim, mate.get_button(&"revive"), func() -> bool:
		told.append_array(texts(view("Aid")))
		return texts(view("KillFeed")) == ["Doc", "revived", "Player"] and view("Hud").visible)
	expect("Doc is reviving you" in told, "word of who revives")


func _read_map() -> void:
	print("step: the map")
	tap(KEY_M)
	await frames(2)
	var map: Control = view("Respawn/%Map")
	expect(map.is_visible_in_tree() and view("Respawn/%Teams").get_child_count() == 2, "the map, and two teams")
	var pictures: Array = map.get(&"_pictures")
	var draft: Object = pictures[0]
	await until(draft.call.bind(&"is_complete"))
	var image: Image = draft.get(&"_image")
	var alphas: Array = [Vector3.ZERO, Vector3(-390.0, 0.0, 390.0)].map(func(place: Vector3) -> float:
		var at: Vector2 = map.call(&"to_map", place)
		return image.get_pixelv(at / map.size * Vector2(image.get_size())).a)
	expect(alphas == [1.0, 0.0], "the floor in the picture, and nothing beside it, not %s" % [alphas])

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_RIGHT
	click.pressed = true
	click.position = map.call(&"to_map", Vector3(50.0, 0.0, -80.0))
	map.call(&"_gui_input", click)
	var pings: SalientPingMarkers = client.get_node(^"Pings")
	await until(func() -> bool: return not pings.get_pings().is_empty())
	var pinged: Vector3 = pings.get_pings()[0]["position"]
	expect(pinged.distance_to(Vector3(50.0, 0.0, -80.0)) < 1.0, "a ping where the map was clicked, not %s" % pinged)
	tap(KEY_M)
	await frames(2)
	expect(not view("Respawn").visible, "the key to close it")
