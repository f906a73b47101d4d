extends "scenario.gd"
## Starts the demo as a player does, and plays a second client beside it.

const NAME: String = "[b]Ann[/b]"


func _play() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	change_scene_to_file(main_scene)
	await until(func() -> bool: return current_scene != null and current_scene.has_node(^"NetClient"))
	var game: Node = current_scene
	var client: NetClient = game.get_node(^"NetClient")
	await until(func() -> bool: return client.local_player.alive)
	await frames(2)
	expect(part(client, "Map").get_child_count() > 0, "a map")
	expect(root.get_camera_3d() == game.get_node(^"Player") and not (game.get_node(^"Menu") as Control).visible, "the demo's own camera, and no menu")

	var other: NetClient = new_client()
	await join_and_spawn(other)
	var seen: NetPlayer = await sight(other, client)
	expect(seen.player_name == NAME, "the name from the command line")

	var heard: Dictionary[String, Array] = {}
	client.shot_fired.connect(func(shooter: int, _from: Vector3, _to: Vector3) -> void: heard["shot"] = [shooter])
	client.player_hit.connect(func(attacker: int, victim: int, _damage: int) -> void: heard["hit"] = [attacker, victim])
	client.player_killed.connect(func(attacker: int, victim: int) -> void: heard["kill"] = [attacker, victim])
	await hold(other, Vector2.ZERO, aim_at(other, seen.position + Vector3.UP), NetClient.Buttons.FIRE,
		func() -> bool: return heard.size() == 3 and not client.local_player.alive)
	var pair: Array = [other.local_player.id, client.local_player.id]
	expect(heard == {"shot": [pair[0]], "hit": pair, "kill": pair}, "a shot, a hit and a kill, not %s" % heard)
	expect(other.local_player.ammo < other.local_player.magazine_size, "rounds to be spent")
	expect(client.local_player.respawn_time > 0.0, "a wait")
	other.free()

	await pause(0.1)
	var names: Array = game.get_node(^"Hud/KillFeed").get_child(0).get_children().map(func(label: Label) -> String: return label.text)
	expect(names.has(NAME), "the victim's name as plain text in the kill feed, not %s" % [names])
	await client.spawned
	expect(client.local_player.alive and client.local_player.health > 0, "a new life")

	print("playing")
	await client.server_disconnected
	await process_frame
	var status: Label = game.get_node(^"Menu/%Status")
	expect(status.is_visible_in_tree() and status.text.begins_with("Disconnected: "), "the menu to say why")
