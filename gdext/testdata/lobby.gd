extends "scenario.gd"
## The arguments are the URLs of a lobby, of the same behind TLS, and of some faulty ones.

var url: String = OS.get_cmdline_user_args()[0]
var failures: Array[String] = []


func _play() -> void:
	var ann: NetLobby = await _quick_play()
	await _party(ann)
	await _accounts(ann)
	await _bans_and_deletion()
	await _faults()
	expect(failures.is_empty(), "no more failures: %s" % [failures])


func _quick_play() -> NetLobby:
	print("step: quick play with no script")
	var ann: NetLobby = _new_lobby("Ann")
	var client: NetClient = ann.client
	client.auto_connect = true
	client.show_status = true
	client.loadout = "sniper"
	client.cosmetics = "hat"
	await client.spawned
	var me: NetLocalPlayer = client.local_player
	expect([me.player_name, me.loadout, me.cosmetics] == ["Ann", "sniper", "hat"], "the profile in the match")
	expect(client.ticket == "" and client.server_key == "" and ann.get_status() == "", "nothing left over")

	print("step: the list")
	expect((await ann.fetch_servers()).size() == 1, "one server in the north")
	ann.region = "south"
	var listed: Dictionary = (await ann.fetch_servers())[0]
	expect(listed["teams"] == 2 and not listed.has("game_name"), "two teams of the built-in game, not %s" % listed)
	expect([listed["name"], listed["map"], listed["capacity"], listed["locked"]] == ["[i]south", "duel", 8, true], "not %s" % listed)
	ann.join_server(str(listed["id"]))
	expect("password" in await client.connection_failed, "a locked server to refuse")
	client.password = "sesame"
	await frames(2)
	tap(KEY_ENTER)
	await client.spawned
	ann.join_server("0".repeat(32))
	await _expect_failure("no server with that id")

	print("step: cancel")
	ann.game_version = "2.0"
	expect((await ann.fetch_servers()).is_empty(), "no server of another version")
	ann.quick_play()
	while await _queue_state(ann) != "waiting":
		expect(ann.is_searching(), "a search")
	ann.cancel()
	expect(not ann.is_searching() and await _queue_state(ann) == "idle" and me.alive, "the search to end, and the match to go on")
	ann.game_version = ""
	ann.region = "north"
	return ann


func _party(ann: NetLobby) -> void:
	print("step: a party")
	var bob: NetLobby = _new_lobby("Bob")
	expect(not await bob.join_party("AAAAAAAAAA"), "a wrong code to fail")
	await _expect_failure("no party has that code")
	expect(await ann.create_party() and await bob.join_party(ann.get_party_code().to_lower()), "a party")
	expect(bob.get_party_members().map(func(member: Dictionary) -> String: return member["name"]) == ["Ann", "Bob"], "two players on one machine")
	bob.quick_play()
	await _expect_failure("Only the party's leader")
	ann.quick_play()
	# Each member polls for their own seat, and here the leader is the last to get it.
	while await _queue_state(bob) == "idle":
		pass
	ann._requests.set_process(false)
	await until(func() -> bool: return bob.client.get_state() == NetClient.State.CONNECTED)
	ann._requests.set_process(true)
	await until(func() -> bool: return ann.client._net_session._address == bob.client._net_session._address and ann.client.get_state() == NetClient.State.CONNECTED)
	var leader: NetPlayer = await sight(bob.client, ann.client)
	expect(leader.player_name == "Ann" and leader.team == bob.client.local_player.team, "one team")
	var visit: int = bob.client._net_session.number
	await bob._party._follow(NetLobby._Job.new(0))
	expect(bob.client._net_session.number == visit, "a ticket to be taken once")
	expect(await bob.leave_party() and bob.get_party_code() == "" and await ann.leave_party(), "the party to end")

	print("step: a guest who is forgotten in a party carries on as a new one")
	await bob.create_party()
	bob._account._guest["secret"] = "forgotten"
	bob._account._token = "ended"
	var forgotten: String = bob.get_player_id()
	bob._party.start_polling()
	await until(func() -> bool: return bob.get_party_code().is_empty())
	expect(bob.get_player_id() not in ["", forgotten] and failures.is_empty(), "no failure, but %s" % [failures])
	await _quit(bob)


func _accounts(ann: NetLobby) -> void:
	print("step: a session that has ended")
	var id: String = ann.get_player_id()
	await ann._account.send(NetLobby._Job.new(0), HTTPClient.METHOD_DELETE, "/v1/session", {})
	ann.client.cosmetics = "cap"
	expect(await ann.save_profile() and ann.get_player_id() == id, "it to be renewed")

	print("step: statistics")
	var line: Dictionary = {"player_id": id, "name": "Ann", "team": 1, "kills": 3, "deaths": 1, "score": 2, "played_s": 60}
	await _call_as("SERVER", ann, "/v1/fleet/results", {}, {
		"id": "1".repeat(32), "server_name": "north", "region": "north", "mode": "deathmatch", "map": "duel",
		"ended_at": Time.get_datetime_string_from_system(true) + "Z", "duration_s": 60, "winner": 1, "scores": [2, 0], "lines": [line],
	})
	var stats: Dictionary = await ann.fetch_stats()
	expect(is_same(stats["kills"], 3) and stats["wins"] == 1 and stats["unfinished"] == 0, "not %s" % stats)
	expect(await ann.fetch_leaderboard("kills") == [stats.merged({"rank": 1})], "the leaderboard")

	print("step: the next start of the game")
	var path: String = ann._account._file._path
	var kept: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	expect(FileAccess.get_unix_permissions(path) == FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER, "a private file")
	await _quit(ann)
	const VERSION_1: String = '{"id":"%s","lobby":"http://127.0.0.1:7780","secret":"%s","version":1}'
	_write(path, VERSION_1 % [id, kept["secret"]])
	ann = _new_lobby("")
	ann.url += "/"
	expect(await ann.sign_in() and ann.get_player_id() == id, "the same guest")
	expect([ann.client.player_name, ann.client.loadout, ann.client.cosmetics] == ["Ann", "sniper", "cap"], "their profile")
	await _quit(ann)

	print("step: a guest who has expired")
	_write(path, VERSION_1 % [id, "forgotten"])
	ann = _new_lobby("")
	expect(await ann.sign_in() and ann.get_player_id() != id and failures.is_empty(), "a new guest at once")
	expect("forgotten" in FileAccess.get_file_as_string(path + ".old-1") and ann.get_player_id() in FileAccess.get_file_as_string(path), "both files")
	await _quit(ann)

	for case: Array in [["{", "damaged", ".old-2"], ['{"version": 2}', "newer", ""]]:
		_write(path, str(case[0]))
		ann = _new_lobby("")
		expect(not await ann.sign_in() and FileAccess.get_file_as_string(path + str(case[2])) == case[0], "the file to be kept")
		await _expect_failure(str(case[1]))
		if case[2]:
			expect(await ann.sign_in() and ann.get_player_id() != id, "a new guest")
		await _quit(ann)
	DirAccess.remove_absolute(path)

	print("step: a studio's login")
	var cat: NetLobby = _new_lobby("Someone")
	cat.login = func() -> String: return ""
	cat.quick_play()
	await _expect_failure("Log in")
	cat.login = func() -> String:
		return (await _call_as("STUDIO", cat, "/v1/studio/sessions", NetLobby._Schemas.SESSION, {"subject": "7", "name": "Cat"}))["token"]
	await cat.sign_in()
	await cat._account.send(NetLobby._Job.new(0), HTTPClient.METHOD_DELETE, "/v1/session", {})
	cat.quick_play()
	await cat.client.spawned
	expect(cat.client.local_player.player_name == "Cat", "the studio's name")
	await _quit(cat)


func _bans_and_deletion() -> void:
	print("step: the leader of a party that searches is banned")
	var gus: NetLobby = _new_lobby("Gus")
	var hal: NetLobby = _new_lobby("Hal")
	expect(await gus.create_party() and await hal.join_party(gus.get_party_code()), "a party")
	gus.game_version = "2.0"
	gus.quick_play()
	await until(hal.is_searching)
	var id: String = gus.get_player_id()
	var now: String = Time.get_datetime_string_from_system(true) + "Z"
	var ban: Dictionary = {"id": "2".repeat(32), "kind": "ban", "identity": "account:" + id, "reason": "rudeness", "since": now, "until": "2999-01-01T00:00:00Z"}
	await _call_as("SERVER", gus, "/v1/fleet/sanctions", {}, {"now": now, "items": [ban]})
	await _expect_failure("banned until 2999-01-01 00:00 UTC: rudeness")
	await until(func() -> bool: return gus.get_party_code().is_empty() and hal.get_party_members().size() == 1)
	failures.assign(failures.filter(func(reason: String) -> bool: return "rudeness" not in reason))
	expect(await _queue_state(hal) == "waiting" and hal.is_searching(), "the search to go on")
	hal.cancel()
	expect(await _queue_state(hal) == "idle" and not hal.is_searching(), "the new leader to end it")

	print("step: export and deletion")
	var data: Dictionary = await gus.export_account()
	expect(data["profile"]["name"] == "Gus" and data["sanctions"][0]["reason"] == "rudeness" and is_same(data["stats"]["kills"], 0), "not %s" % data)
	expect(await gus.delete_account() and gus.get_player_id() == "", "a deletion")
	gus.quick_play()
	await _expect_failure("banned")
	expect(gus.get_player_id() == id, "the ban to outlast the account")
	var path: String = hal._account._file._path
	id = hal.get_player_id()
	expect(await hal.delete_account() and hal.get_party_code() == "" and not FileAccess.file_exists(path), "nothing to be left")
	expect(await hal.sign_in() and hal.get_player_id() != id, "a new guest")
	DirAccess.remove_absolute(gus._account._file._path)
	await _quit(gus)
	await _quit(hal)

	print("step: IPv6")
	var ida: NetLobby = _new_lobby("Ida")
	for host: String in ["[::1]", "[0:0::0001]"]:
		ida.url = url.replace("127.0.0.1", host)
		expect(await ida.sign_in(), "an answer from " + host)
	for case: Array in [["http://[2001:db8::1]", "in clear"], ["https://[1.2.3.4]", "not an IPv6 address"], ["https://::1", "[::1]:7780"]]:
		expect(str(case[1]) in NetLobby._Requests.Address.new(str(case[0])).problem, "%s to be refused" % case[0])
	expect(NetLobby._Requests.Connection.Resolver.alternate_families(["::a", "::b", "::c", "1.0.0.1"]) == ["::a", "1.0.0.1", "::b", "::c"], "both families early")
	await _quit(ida)


func _faults() -> void:
	print("step: TLS")
	var lobby: NetLobby = _new_lobby("Dan")
	lobby.url = OS.get_cmdline_user_args()[1]
	lobby.sign_in()
	await _expect_failure("no secure connection")
	lobby.trusted_certificate = X509Certificate.new()
	lobby.trusted_certificate.load("res://lobby.crt")
	expect(await lobby.sign_in(), "a trusted certificate to do")

	print("step: faulty lobbies")
	var faulty: String = OS.get_cmdline_user_args()[2]
	var told: Array[String] = []
	lobby.status_changed.connect(told.append)
	lobby.url = faulty + "/shaky"
	expect(await lobby.sign_in() and "does not answer. Trying again" in told[0] and "too many requests" in told[1], "not %s" % [told])
	lobby._retry_for_msec = 0
	expect(await lobby.fetch_stats() != {}, "a connection that was closed to be opened again at once")
	for case: Array in [["down", "does not answer."], ["moved", "status 302"], ["page", "as a lobby"], ["types", "as a lobby"], ["deep", "as a lobby"], ["huge", "as a lobby"]]:
		lobby.url = faulty.path_join(str(case[0]))
		expect((await lobby.fetch_servers()).is_empty(), "no list")
		await _expect_failure(str(case[1]))
		lobby.quick_play()
		await _expect_failure(str(case[1]))
	lobby.url = ""
	lobby.quick_play()
	await _expect_failure("Set URL")

	print("step: a proxy that wants a Content-Length")
	var fay: NetLobby = _new_lobby("Fay")
	fay.url = faulty + "/strict"
	expect(await fay.create_party() and await fay.leave_party(), "a party")
	fay.join_server(str((await fay.fetch_servers())[0]["id"]))
	await fay.client.connected_to_server
	await _quit(fay)

	print("step: answers that are lost")
	var eve: NetLobby = _new_lobby("Eve")
	eve.url = faulty + "/lossy"
	eve.join_server(str((await eve.fetch_servers())[0]["id"]))
	await eve.client.connected_to_server
	eve.quick_play()
	await eve.client.connected_to_server
	await _quit(eve)

	print("step: a change of lobby, and an end, in the middle of a request")
	lobby.url = url
	process_frame.connect(func() -> void: lobby.url = faulty + "/down", CONNECT_ONE_SHOT)
	expect(not await lobby.sign_in(), "whoever waits to wake")
	lobby._retry_for_msec = 10000
	lobby.quick_play()
	await frames(3)
	await _quit(lobby)


## Returns a lobby that is the child of its client.
func _new_lobby(player_name: String) -> NetLobby:
	var lobby := NetLobby.new()
	lobby.url = url
	lobby.region = "north"
	lobby.client = new_client()
	lobby.client.server_address = ""
	lobby.client.player_name = player_name
	lobby.client.add_child(lobby)
	lobby.failed.connect(failures.append)
	return lobby


func _quit(lobby: NetLobby) -> void:
	lobby.client.queue_free()
	await frames(2)


func _expect_failure(words: String) -> void:
	await until(func() -> bool: return not failures.is_empty())
	var reason: String = failures.pop_front()
	expect(words in reason, "\"%s\", not \"%s\"" % [words, reason])


func _queue_state(lobby: NetLobby) -> String:
	return (await lobby._account.send(NetLobby._Job.new(0), HTTPClient.METHOD_GET, "/v1/queue", NetLobby._Schemas.STATUS))["state"]


func _call_as(role: String, lobby: NetLobby, path: String, shape: Dictionary, content: Dictionary) -> Dictionary:
	var job := NetLobby._Job.new(0)
	var answer: Dictionary = await lobby._requests.send(job, HTTPClient.METHOD_POST, path, shape, content, OS.get_environment("SALIENT_LOBBY_%s_CREDENTIAL" % role))
	expect(job.is_ok(), job.problem)
	return answer


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
