extends "scenario.gd"
## The argument is the URL of a lobby. The Go test restarts its server in the west, with SIGTERM.

var _entries: int = 0


func _play() -> void:
	var leader: NetLobby = _new_lobby("Gil")
	var member: NetLobby = _new_lobby("Hal")
	var alone: NetLobby = _new_lobby("Ida")
	expect(await leader.create_party() and await member.join_party(leader.get_party_code()), "a party")
	leader.quick_play()
	alone.join_server(str((await alone.fetch_servers())[0]["id"]))
	await until(func() -> bool: return _entries == 3)
	print("in the match")

	await until(func() -> bool: return _entries == 6)
	var clients: Array[NetClient] = [leader.client, member.client, alone.client]
	await until(func() -> bool: return clients.all(func(client: NetClient) -> bool: return client.local_player.alive))
	expect(clients.map(func(client: NetClient) -> String: return client.local_player.player_name) == ["Gil", "Hal", "Ida"], "the same accounts")
	expect(leader.client.local_player.team == member.client.local_player.team, "the party on one team")


func _new_lobby(player_name: String) -> NetLobby:
	var lobby := NetLobby.new()
	lobby.url = OS.get_cmdline_user_args()[0]
	lobby.region = "west"
	lobby.client = new_client()
	lobby.client.auto_reconnect = true
	lobby.client.player_name = player_name
	lobby.client.add_child(lobby)
	lobby.client.connected_to_server.connect(func() -> void: _entries += 1)
	lobby.client.connection_failed.connect(push_error)
	lobby.failed.connect(push_error)
	return lobby
