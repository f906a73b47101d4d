extends "demo_scenario.gd"
## Plays the demo on a server, beside an enemy and a teammate.

const NAME: String = "[b]Ann[/b]"
const ENEMY: String = "[color=red]Bob"
const LINE: String = "[img]res://x.png[/img] %s {0}"

var enemy: NetClient
var mate: NetClient


func _play() -> void:
	await start_demo()
	await until(func() -> bool: return client.local_player.alive)
	await frames(2)
	expect(part(client, "Map").get_child_count() > 0, "a map")
	expect(root.get_camera_3d() == game.get_node(^"Player") and not menu("Quit").is_visible_in_tree(), "the demo's own camera, and no menu")
	expect(texts(view("Hud")).has("100") and texts(view("Hud")).has(str(client.local_player.ammo)), "health and ammunition, not %s" % [texts(view("Hud"))])

	enemy = new_client()
	enemy.player_name = ENEMY
	await join_and_spawn(enemy)
	await _shoot()
	await _die()
	mate = new_client()
	await join_and_spawn(mate)
	expect(mate.local_player.team == client.local_player.team, "a teammate")
	await _chat()
	await _read_scores()
	await _find_teammate()
	expect(root.find_children("*", "RichTextLabel", true, false).is_empty(), "nothing that could read markup")
	enemy.free()
	mate.free()
	await _drive()
	await _use_keys()
	await _drop()

	print("playing")
	await client.server_disconnected
	await frames(2)
	expect(menu("Status").is_visible_in_tree() and (menu("Status") as Label).text.begins_with("Disconnected: "), "the menu to say why")
	expect(menu("Join").has_focus(), "Enter to join again")


func _shoot() -> void:
	print("step: a hit marker")
	var seen: NetPlayer = await sight(client, enemy)
	var aim: Vector3 = aim_at(client, seen.position + Vector3.UP)
	client.look = Vector2(aim.x, aim.y)
	Input.action_press(&"salient_fire")
	await client.player_hit
	Input.action_release(&"salient_fire")
	var marker: Color = view("Sights/Crosshair").get(&"_marker")
	expect(marker.a > 0.0, "the marker to flash")
	await pause(0.3)


func _die() -> void:
	print("step: a death")
	await until(func() -> bool: return enemy.local_player.alive)
	var seen: NetPlayer = await sight(enemy, client)
	expect(seen.player_name == NAME, "the name from the command line")
	await hold(enemy, Vector2.ZERO, aim_at(enemy, seen.position + Vector3.UP), NetClient.Buttons.FIRE,
		func() -> bool: return not client.local_player.alive)
	await until(func() -> bool: return texts(view("KillCam")).has("Kill cam: " + ENEMY))
	expect(not view("Respawn").visible, "nothing over the kill cam")
	tap(KEY_SPACE)
	await until(func() -> bool: return texts(view("Respawn")).has("Killed by " + ENEMY))
	expect(texts(view("KillFeed")).slice(-4, -1) == [ENEMY, "killed", NAME], "both names as typed in the kill feed, not %s" % [texts(view("KillFeed"))])
	expect(not view("Hud").visible, "no HUD for the dead")
	var loadouts: PackedStringArray = client.get_loadout_names()
	tap(KEY_2)
	await frames(2)
	expect(client.loadout == loadouts[1], "a number to choose a loadout")
	(view("Respawn/%Loadouts").get_child(2) as Button).pressed.emit()
	await client.spawned
	await frames(2)
	expect(client.local_player.loadout == loadouts[2] and not view("Respawn").visible, "a new life with the loadout that was clicked")


func _chat() -> void:
	print("step: chat")
	var heard: Dictionary[NetClient, Array] = {enemy: [], mate: []}
	for other: NetClient in heard:
		other.chat_received.connect(func(_id: int, _sender: String, text: String, _team_only: bool) -> void: heard[other].append(text))
	await _say(KEY_Y, "ours")
	await _say(KEY_T, LINE)
	await until(func() -> bool: return heard[enemy].has(LINE) and heard[mate].has(LINE) and texts(view("Chat")).has(LINE))
	expect(heard[enemy] == [LINE] and heard[mate] == ["ours", LINE], "only the team to hear team chat, not %s" % [heard.values()])
	enemy.send_chat("[url]hi[/url]")
	await client.chat_received
	var lines: Array[String] = ["Team", NAME + ":", "ours", NAME + ":", LINE, ENEMY + ":", "[url]hi[/url]"]
	expect(texts(view("Chat")) == lines, "the lines as typed, not %s" % [texts(view("Chat"))])

	await _say(KEY_T, "é".repeat(130))
	var field: LineEdit = view("Chat/%Field")
	expect(field.text.length() == 130 and texts(view("Chat")).has("That is 4 bytes too long."), "a long line to be kept, and refused")
	tap(KEY_ESCAPE)
	await frames(2)
	expect(not field.is_visible_in_tree() and not menu("Quit").is_visible_in_tree(), "Esc to close only the chat")


func _say(opener: Key, text: String) -> void:
	tap(opener)
	await frames(2)
	type(text)
	tap(KEY_ENTER)
	await frames(2)


func _read_scores() -> void:
	print("step: the scoreboard")
	key(KEY_TAB, true)
	await frames(3)
	var theirs: Array[String] = texts(table(enemy.local_player.team - 1))
	expect(theirs.slice(5, 8) == [ENEMY, "1", "1"] and not theirs.has(NAME), "the enemy alone with a kill, not %s" % [theirs])
	expect(texts(view("Scoreboard")).has(NAME), "the player's name as typed")
	var crowd: Array[NetPlayer] = []
	crowd.resize(255)
	crowd.fill(enemy.local_player)
	crowd.append(client.local_player)
	table(0).call(&"show_team", client, 1, Color.BLUE, crowd)
	var listed: Array[String] = texts(table(0))
	expect(listed.count(ENEMY) == 63 and listed[-4] == NAME, "63 of a team of 256 and then the player, not %d" % listed.count(ENEMY))
	key(KEY_TAB, false)
	await frames(2)
	expect(not view("Scoreboard").visible, "it to go with its key")


func _find_teammate() -> void:
	print("step: team markers")
	await hold(mate, Vector2.UP, mate.local_player.aim, 0, func() -> bool: return mate.local_player.position.distance_to(client.local_player.position) > 4.0)
	var aim: Vector3 = aim_at(client, mate.local_player.eye_position)
	client.look = Vector2(aim.x, aim.y)
	await until(func() -> bool: return not _marked().is_empty())
	expect(_marked() == [mate.local_player.id], "a mark on the teammate alone, not %s" % [_marked()])


func _marked() -> Array:
	var marks: Dictionary = view("TeamMarkers").get(&"_marks")
	return marks.keys()


func _drive() -> void:
	print("step: a vehicle")
	client.look = Vector2(0.0, aim_at(client, entity_of(client, "jeep").position).y)
	key(KEY_W, true)
	await until(func() -> bool: return texts(view("Prompt")) == ["[E]  Enter Jeep"])
	tap(KEY_E)
	await until(func() -> bool: return "km/h" in texts(view("Prompt"))[0] and entity_of(client, "jeep").velocity.length() > 1.0)
	key(KEY_W, false)
	expect(not view("Sights/Crosshair").visible, "no crosshair for a driver")


func _use_keys() -> void:
	print("step: keys")
	for on: bool in [true, false]:
		for code: Key in [KEY_F3, KEY_F4, KEY_F5, KEY_F6, KEY_F7, KEY_ESCAPE]:
			tap(code)
		await frames(3)
		var states: Array[bool] = [
			part(client, "NetGraph") != null, client.other_players == NetClient.OtherPlayers.PREDICTED, client.debug_collision,
			client.debug_hitboxes, client.simulated_latency_ms > 0, menu("Resume").is_visible_in_tree(),
		]
		expect(not states.has(not on), "each to be %s, not %s" % [on, states])


func _drop() -> void:
	print("step: a drop")
	client.simulated_loss_percent = 100.0
	await client.server_disconnected
	client.simulated_loss_percent = 0.0
	await process_frame
	expect((menu("Status") as Label).text.begins_with("Reconnecting") and menu("Leave").is_visible_in_tree(), "word of it, and a way out")
	expect(root.gui_get_focus_owner() == null, "no button for a held key to press")
	await client.connected_to_server
	await until(func() -> bool: return client.local_player.deaths > 0 and view("Hud").is_visible_in_tree())
