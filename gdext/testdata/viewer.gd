extends "scenario.gd"
## Starts the demo as its user would, with --replay, and works the viewer's keys.


func _play() -> void:
	change_scene_to_file("res://boot.tscn")
	await until(func() -> bool: return current_scene != null and current_scene.name == "Viewer")
	var replay: NetReplay = current_scene.get_node("NetReplay")
	await until(func() -> bool: return replay.followed_id != 0)
	for code: Key in [KEY_SPACE, KEY_HOME, KEY_L, KEY_EQUAL, KEY_N, KEY_V]:
		tap(code)
		await frames(3)
	expect(replay.paused and replay.get_time() == 10.0 and replay.speed == 2.0, "the keys of the timeline to work")
	expect(replay.local_player.player_name == "Bot 3", "the next teammate's eyes, not those of " + replay.local_player.player_name)
	(current_scene.get_node("%Slider") as HSlider).value = 4.0
	await replay.sought
	expect(replay.get_time() == 4.0, "the slider to seek")
