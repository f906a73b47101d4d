extends "demo_scenario.gd"
## Votes, a warning and a mute, in the demo and in a client with the default HUD. The server has no teams.


func _play() -> void:
	await start_demo()
	await until(func() -> bool: return client.local_player.alive)
	var plain: NetClient = new_client()
	plain.player_name = "Bo"
	plain.show_hud = true
	await join(plain)
	var rude: NetClient = new_client()
	rude.player_name = "[b]Cy[/b]"
	await join(rude)
	var hud: Node = part(plain, "Votes")

	expect(rude.moderation.call_kick_vote(rude.local_player.id) == OK, "a call")
	var refusal: Array = await rude.request_refused
	expect(str(refusal[0]) == "vote" and "yourself" in str(refusal[1]), "a refusal, not %s" % [refusal])

	expect(plain.moderation.call_map_vote("courtyard") == OK, "a call")
	var maps: NetVote = await rude.moderation.vote_started
	expect(maps.kind == NetVote.Kind.MAP and maps.caller_id == plain.local_player.id and maps.options[0] == "courtyard", "a vote for maps")
	expect(maps.counts == PackedInt32Array([1, 0]) and maps.can_vote and maps.seconds_left > 20.0, "its state")
	await until(func() -> bool: return "[F2]" in texts(view("Votes")) and _shows(hud, "Courtyard   1   (your vote)"))
	tap(KEY_F1)
	await until(func() -> bool: return client.moderation.votes[0].choice == 0)
	expect(maps.cast(1) == OK, "a ballot")
	await rude.moderation.vote_ended
	expect(maps.outcome == NetVote.Outcome.PASSED and maps.winner == 0 and maps.cast(0) == ERR_UNAVAILABLE, "the first map to win")
	await until(func() -> bool: return _shows(hud, "The next map is courtyard"))

	print("warn ", plain.local_player.id)
	var warning: String = await plain.moderation.warned
	expect(warning == "Warning: be nice", "not " + warning)
	await until(func() -> bool: return _shows(hud, warning))

	plain.controls_enabled = true
	plain.capture_mouse = false
	expect(client.moderation.call_kick_vote(rude.local_player.id, "rude") == OK, "a call")
	await until(func() -> bool: return _shows(hud, "Kick [b]Cy[/b]? (rude)\nF1: Yes   1\nF2: No   0") and not rude.moderation.votes.is_empty())
	expect(rude.moderation.get_open_vote() == null, "the target to have no vote")
	tap(KEY_F1)
	var reason: String = await rude.server_disconnected
	expect("voted out: rude" in reason, "not " + reason)
	await until(func() -> bool: return plain.moderation.votes.is_empty() and rude.moderation.votes.is_empty() and texts(view("Votes")).is_empty())

	plain.moderation._read("salient.notice", JSON.stringify({"kind": "muted", "text": "hush"}).to_utf8_buffer())
	expect(plain.moderation.muted, "a mute")
	for text: String in ["", "[]", '{"options": [1], "counts": "x", "outcome": "passed", "winner": 9}', '{"options": [{}], "choice": 1e300}']:
		plain.moderation._read("salient.vote", text.to_utf8_buffer())
	await pause(0.3)


func _shows(hud: Node, text: String) -> bool:
	return texts(hud).any(func(shown: String) -> bool: return text in shown)
