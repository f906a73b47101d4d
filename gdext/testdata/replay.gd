extends "scenario.gd"
## Plays the frozen sample of core/recording/replay, whose version1.txt says what is in it.

const FIRST: int = 0x10000
const SECOND: int = 0x10001
const LEAVER: int = 0x10007


func _play() -> void:
	var replay := NetReplay.new()
	var heard: Dictionary[String, Variant] = {"shots": 0, "kills": 0}
	replay.message_received.connect(func(title: String, data: PackedByteArray) -> void: heard[title] = data.get_string_from_utf8())
	replay.chat_received.connect(func(_id: int, sender: String, text: String, _team: bool) -> void: heard["chat"] = sender + text)
	replay.shot_fired.connect(func(_id: int, _from: Vector3, _to: Vector3) -> void: heard["shots"] += 1)
	replay.player_killed.connect(func(_attacker: int, _victim: int) -> void: heard["kills"] += 1)
	var body := PackedScene.new()
	var marker := Marker3D.new()
	body.pack(marker)
	marker.free()
	replay.player_scene = body
	replay.paused = true
	root.add_child(replay)
	await replay.connected_to_server
	expect(replay.get_map_name() == "courtyard" and replay.get_end_time() == 20.0, "the header")
	await frames(2)
	expect(replay.get_time() == 7.0 and replay.local_player.id == SECOND, "the command line's link, not %s s" % replay.get_time())
	replay.view = NetReplay.View.BEHIND

	await go(replay, 10.0)
	var first: NetPlayer = replay.get_player(FIRST)
	expect(replay.get_players().size() == 8 and first.player_name == "Bot 1" and first.cosmetics == "khaki", "the roster after a seek")
	expect(first.position.is_equal_approx(Vector3(-15.21, 0.0, 27.32)) and first.weapon == "rifle", "the first bot in place, not at %s" % first.position)
	expect(heard.get("clock") == "10" and heard.has("sectors") and heard["shots"] == 0 and first.score == 100 + first.kills, "the state, and no events: %s" % heard)
	await until(func() -> bool: return first.scene is Marker3D)
	expect(replay.get_time() == 10.0 and not replay.get_entities().is_empty(), "a pause to hold")
	await go(replay, 10.025)
	var halfway: Vector3 = replay.get_player(SECOND).position
	await go(replay, 10.05)
	var after: Vector3 = replay.get_player(SECOND).position
	await go(replay, 10.0)
	expect(after != halfway and halfway.distance_to(after.lerp(replay.get_player(SECOND).position, 0.5)) < 0.001, "a blend between pictures")

	replay.view = NetReplay.View.EYES
	for id: int in [FIRST, SECOND, FIRST]:
		replay.followed_id = id
		await frames(2)
		expect(replay.local_player.id == id and replay.get_player(id) == replay.local_player and replay.get_players().size() == 8, "to be player %d" % id)
	var camera: Camera3D = root.get_camera_3d()
	expect(camera.position.is_equal_approx(Vector3(-15.21, 1.65, 27.32)) and absf(camera.rotation.y - TAU * 163 / 4096) < 0.001, "the camera at their eyes")
	expect(replay.local_player.ammo == 24 and replay.local_player.health == 100 and replay.local_player.zoom > 1.0, "their own values")
	Input.action_press(&"salient_use")
	await until(func() -> bool: return camera.position.y > 3.0)
	Input.action_release(&"salient_use")
	expect(replay.view == NetReplay.View.FREE and replay.get_player(FIRST).in_view and replay.local_player.team == 0, "flying to leave their body")

	await go(replay, 0.0)
	expect(replay.get_players().is_empty(), "no one before the first tick")
	replay.speed = 16.0
	replay.paused = false
	await replay.finished
	expect(heard["shots"] == 338 and heard["kills"] == 25 and heard.get("chat") == "Bot 1[b]go[/b]", "every event once: %s" % heard)
	expect(replay.get_player(LEAVER) == null and replay.get_player(FIRST).score == 203, "the last roster")
	await go(replay, 5.0)
	expect(replay.get_player(LEAVER) != null, "a seek back to undo it")

	replay.open("missing.srep")
	var reason: String = await replay.connection_failed
	expect("missing.srep" in reason and replay.get_players().is_empty(), "the file's name in: " + reason)
	replay.queue_free()
	await frames(2)


func go(replay: NetReplay, seconds: float) -> void:
	replay.seek(seconds)
	await replay.sought
