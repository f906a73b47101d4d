extends "scenario.gd"
## Starts the demo as a player does, and plays a second client beside it.

const NAME: String = "[b]Ann[/b]"


func _play() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	change_scene_to_file(main_scene)
	await until(func() -> bool: return current_scene != null and current_scene.has_node(^"NetClient"))
	var game: Node = current_scene
	var client: NetClient = game.get_node(^"NetClient")
	await until(func() -> bool: return client.is_local_alive())
	expect(game.get_node(^"Map").get_child_count() == client.get_map_chunk_count(), "a mesh for each chunk")
	expect(client.get_map_chunk_count() > 0, "a map")

	var other: NetClient = new_client()
	await join(other)
	var figures: MultiMeshInstance3D = game.get_node(^"Figures")
	await until(func() -> bool: return figures.multimesh.visible_instance_count == 1)
	expect(other.find_player_name(client.get_local_id()) == NAME, "the name from the command line")
	expect(client.get_player_ids()[0] == other.get_local_id(), "the other player's id")
	expect(client.get_player_teams()[0] == other.get_local_team(), "the other player's team")
	expect(client.get_player_positions()[0].distance_to(other.get_local_position()) < 0.1, "the other player's place")

	await _watch_a_grenade(game, other)

	var heard: Dictionary[String, Array] = {}
	client.shot_fired.connect(func(shooter: int, _from: Vector3, _to: Vector3) -> void: heard["shot"] = [shooter])
	client.player_hit.connect(func(attacker: int, victim: int, _damage: int) -> void: heard["hit"] = [attacker, victim])
	client.player_killed.connect(func(attacker: int, victim: int) -> void: heard["kill"] = [attacker, victim])
	var aim: Vector3 = Basis.looking_at(client.get_local_position() + Vector3.UP - other.get_local_eye_position()).get_euler()
	other.set_input(Vector2.ZERO, aim.y, aim.x, NetClient.BUTTON_FIRE)
	await until(func() -> bool: return heard.size() == 3 and not client.is_local_alive())
	var pair: Array = [other.get_local_id(), client.get_local_id()]
	expect(heard == {"shot": [pair[0]], "hit": pair, "kill": pair}, "a shot, a hit and a kill, not %s" % heard)
	expect(other.get_local_ammo() < other.get_local_magazine_size(), "rounds to be spent")
	expect(client.get_local_respawn_time() > 0.0, "a wait")
	other.free()

	await pause(0.1)
	var names: Array = game.get_node(^"Hud/KillFeed").get_child(0).get_children().map(func(label: Label) -> String: return label.text)
	expect(names.has(NAME), "the victim's name as plain text in the kill feed, not %s" % [names])
	await client.spawned
	expect(client.is_local_alive() and client.get_local_health() > 0, "a new life")

	print("playing")
	await client.server_disconnected
	await process_frame
	var status: Label = game.get_node(^"Menu/%Status")
	expect(status.is_visible_in_tree() and status.text.begins_with("Disconnected: "), "the menu to say why")


func _watch_a_grenade(game: Node, thrower: NetClient) -> void:
	expect(not _draws(game.get_node(^"Entities")) and not _draws(game.get_node(^"Explosions")), "a bare floor")
	thrower.select_weapon(1)
	while not _draws(game.get_node(^"Entities")):
		thrower.set_input(Vector2.ZERO, 0.0, 0.3, NetClient.BUTTON_FIRE)
		await process_frame
	thrower.select_weapon(0)
	thrower.set_input(Vector2.ZERO, 0.0, 0.0, 0)
	await until(_draws.bind(game.get_node(^"Explosions")))
	await until(func() -> bool: return not _draws(game.get_node(^"Entities")) and not _draws(game.get_node(^"Explosions")))


func _draws(parent: Node) -> bool:
	return parent.get_children().any(func(batch: MultiMeshInstance3D) -> bool: return batch.multimesh.visible_instance_count > 0)
