extends "scenario.gd"
## A short match of Warfare behind a password, to its results and into the next.


func _play() -> void:
	var client: NetClient = new_client()
	client.message_received.connect(func(title: String, _data: PackedByteArray) -> void: expect(false, "no " + title))
	client.connect_to_server()
	var reason: String = await client.connection_failed
	expect("password" in reason, "a refusal, not " + reason)
	client.password = "sesame"
	await join(client)
	var state: NetMatch = client.match_state
	var me: NetPlayer = client.local_player
	while state.phase != NetMatch.Phase.PLAYING or state.get_squad_of(me) == 0 or state.sectors.is_empty():
		await client.match_changed
	expect(state.mode == "warfare" and state.get_score(1) == 2 and state.get_score(2) == 2, "two sectors each")
	expect(state.sectors.map(func(sector: NetSector) -> int: return sector.owner_team) == [1, 1, 0, 2, 2], "their owners")
	var middle: NetSector = state.sectors[2]
	expect(middle.is_open_to(1) and middle.is_open_to(2) and not state.sectors[4].is_open_to(1), "only the middle to be open")
	expect(middle.sector_name != "" and middle.radius > 0.0 and middle.position != state.sectors[0].position, "its name and place")
	var left: float = state.seconds_left
	await frames(2)
	expect(state.seconds_left < left and left <= 8.0, "the clock to run between messages")

	expect(client.join_squad(2) == OK, "a request")
	await until(func() -> bool: return state.get_squad_of(me) == 2)
	expect(state.get_squads(me.team) == [PackedInt64Array(), PackedInt64Array([me.id])], "not %s" % [state.get_squads(me.team)])

	# A crowd's squads take several messages, which may come in any order.
	var paged := NetMatch.new(client.get_players)
	var last: Array = [[[], [me.id & 0xffff]], [[], [me.id & 0xffff]]]
	for page: Array in [["salient.squads.2", last], ["salient.squads", [[[]], [[]]]], ["salient.squads.1", [[[], []], [[], []]]]]:
		paged._read(str(page[0]), JSON.stringify(page[1]).to_utf8_buffer())
	expect(paged.get_squads(me.team).size() == 5 and paged.get_squads(me.team)[4][0] == me.id and paged.get_squad_of(me) == 5, "the pages to be joined")
	paged._read("salient.squads.2", "[[], []]".to_utf8_buffer())
	expect(paged.get_squads(me.team).size() == 3 and paged.get_squad_of(me) == 0, "an emptied page to be dropped")

	await until(func() -> bool: return state.phase == NetMatch.Phase.RESULTS)
	expect(state.winner == 0, "a draw")
	await client.map_changing
	expect(state.phase == NetMatch.Phase.NONE and state.sectors.is_empty() and state.seconds_left == 0.0, "nothing of the old match")
	await until(func() -> bool: return state.phase == NetMatch.Phase.PLAYING and state.sectors.size() == 5 and state.get_squad_of(me) == 1)

	print("step: nonsense")
	for text: String in ["", "7", "[[1], {}, null]", '{"phase": 3, "scores": "x", "holds": [{"owner": 9, "open": 1}], "left_s": []}']:
		for title: String in ["match", "sectors", "squads"]:
			state._read("salient." + title, text.to_utf8_buffer())
	expect(state.get_score(1) == 0 and state.get_squads(1).is_empty() and state.phase == NetMatch.Phase.NONE, "it to read as zero")

	print("step: excess")
	for page: int in range(-5, 2000):
		state._read("salient.squads.%d" % page, JSON.stringify([range(100).map(func(_i: int) -> Array: return []), []]).to_utf8_buffer())
	expect(state._squad_pages.size() == 32 and state.get_squads(1).size() == SalientLink.MAX_PLAYERS, "a limit on pages and squads")
	state._read("salient.match", '{"mode": "a\\n\\u001b[2Jb", "phase": "playing", "left_s": 1e300, "scores": [-1e300]}'.to_utf8_buffer())
	state._read("salient.sectors", '[{"name": ["x"], "at": [1e300], "radius_m": 1e300}]'.to_utf8_buffer())
	expect(state.mode == "a[2Jb" and state.sectors[0].sector_name == "", "one line of text, not %s" % state.mode)
	expect(state.seconds_left <= 1e9 + 1.0 and state.get_score(1) == -1000000000 and state.sectors[0].position.is_finite(), "numbers that can be drawn")
