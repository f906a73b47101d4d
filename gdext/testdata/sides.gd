extends "demo_scenario.gd"
## Plays the demo against a second client: in a free-for-all, and then on the port of the command line in four teams.

var other: NetClient


func _play() -> void:
	await start_demo()
	(menu("Server") as LineEdit).text = "127.0.0.1:%d" % port
	press("Join")
	await next_game()
	other = new_client()
	other.player_name = "Rival"
	await until(func() -> bool: return client.local_player.alive)
	await join_and_spawn(other)
	await _play_alone()
	await _take_given_weapons()
	await _lose_a_duel()

	other.server_port = OS.get_cmdline_user_args()[0].to_int()
	client.disconnect_from_server()
	other.disconnect_from_server()
	client.request_team(3)
	client.connect_to_server("127.0.0.1", other.server_port)
	other.request_team(4)
	await join_and_spawn(other)
	await _play_in_teams()
	expect(client.request_team(17) == ERR_INVALID_PARAMETER, "a refusal")


func _play_alone() -> void:
	print("step: a free-for-all")
	var rival: NetPlayer = await sight(client, other)
	await until(client.match_state.is_free_for_all)
	expect(rival.team == NetPlayer.SOLO and client.local_player.team == rival.team and client.match_state.team_count == 0, "no teams")
	expect(client.local_player.is_enemy(rival) and not client.local_player.is_teammate(rival), "an enemy in the same team")
	expect(client.get_team_markers().is_empty(), "no markers")
	var colors: Dictionary[Color, bool] = {}
	client.team_colors = [Color.WHITE, Color.BLUE, Color.RED]
	for team: int in NetPlayer.SOLO + 1:
		colors[client.get_team_color(team)] = true
	expect(colors.size() == 18, "a colour for each team, also from a list of three")


func _take_given_weapons() -> void:
	print("step: given weapons")
	var player: NetLocalPlayer = client.local_player
	client.send_message("arm")
	await until(func() -> bool: return "sniper_rifle" in player.weapons and not client.get_goals().is_empty())
	expect(player.weapons[1] == "" and player.weapons[4] == "sniper_rifle", "an emptied slot and a new one, not %s" % player.weapons)
	expect(client.get_goals() == [{"position": Vector3(1.0, 0.0, 2.0), "radius": 3.0}], "the goal, not %s" % [client.get_goals()])
	client.select_weapon(4)
	await until(func() -> bool: return other.get_player(player.id).weapon == "sniper_rifle")
	expect(player.weapon == "sniper_rifle" and texts(view("Hud")).has("Sniper Rifle   5"), "it in hand and on the HUD")


func _lose_a_duel() -> void:
	print("step: a duel")
	var target: NetPlayer = await sight(other, client)
	var aim: Vector3 = aim_at(other, target.position + Vector3.UP * 0.9)
	await hold(other, Vector2.ZERO, aim, NetClient.Buttons.FIRE, func() -> bool: return not texts(view("KillFeed")).is_empty())
	var damage: NetDamage = client.last_damage
	expect(damage.cause == NetDamage.Cause.BULLET and damage.weapon == other.local_player.weapon, "the weapon, not \"%s\"" % damage.weapon)
	expect(texts(view("KillFeed"))[-1].begins_with(damage.weapon.capitalize()), "it in the kill feed")
	other.send_message("win")
	await until(func() -> bool: return texts(view("Scoreboard")).has("Rival wins"))
	expect(client.match_state.winner_id == other.local_player.id and client.match_state.winner == 0, "a player as the winner")
	expect(texts(table(0)).slice(5, 10) == ["1.  Rival", "1", "1", "0", "2.  Player"], "one table, not %s" % [texts(table(0))])


func _play_in_teams() -> void:
	print("step: four teams")
	var player: NetLocalPlayer = client.local_player
	await until(func() -> bool: return player.alive and client.match_state.team_count == 4 and texts(view("Standing")).size() == 5)
	expect(player.team == 3 and other.local_player.team == 4, "the teams asked for")
	client.request_team(2)
	var refusal: Array = await client.request_refused
	expect(refusal == ["team", "it is closed"], "the mode's reason, not %s" % [refusal])

	var offer: Dictionary = client.get_spawn_offers()[-1]
	expect(offer == {"name": "far_side", "near_id": 0, "position": Vector3(40.0, 0.05, 0.0), "blocked": false}, "the offer, not %s" % offer)
	client.send_message("die")
	await until(view("Respawn").is_visible_in_tree)
	expect(client.last_damage.cause == NetDamage.Cause.SERVER and client.last_damage.weapon == "", "a death by the mode")
	(view("Respawn/%Spawns").get_child(-1) as Button).pressed.emit()
	client.request_team(4)
	await until(func() -> bool: return player.alive and player.team == 4 and client.get_team_markers().size() == 1)
	expect(absf(player.position.x - 40.0) < 5.0, "the chosen spawn, not %s" % player.position)
	expect(player.is_teammate(client.get_player(other.local_player.id)), "a teammate")
	client.send_message("team wins")
	await until(func() -> bool: return texts(view("Scoreboard")).has("Purple wins"))
	expect(view("Scoreboard/%Teams").get_child_count() == 4 and texts(table(3)).has("Rival"), "four tables")
