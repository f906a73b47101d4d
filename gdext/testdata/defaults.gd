extends "scenario.gd"
## A NetClient with nothing set but the address, played through input events.

var _client := NetClient.new()


func _play() -> void:
	# The project defines one of the actions itself.
	InputMap.add_action(&"salient_move_forward")
	var own := InputEventKey.new()
	own.physical_keycode = KEY_I
	InputMap.action_add_event(&"salient_move_forward", own)

	_client.server_address = "127.0.0.1:0"
	root.add_child(_client)
	await _client.connection_failed
	await frames(2)
	expect("bad port" in part(_client, "Status").get_child(0).text, "the failure on the screen")
	_client.connect_to_server("127.0.0.1", port)
	await until(func() -> bool: return _client.local_player.alive and _client.local_player.on_floor)
	await frames(2)
	expect(part(_client, "Status") == null, "no status in a match")
	expect(part(_client, "Map").get_child_count() > 0 and root.world_3d.fallback_environment != null, "a map under a sky")
	expect(entity_of(_client, "jeep").get_child(0, true).mesh != null, "a placeholder for the jeep")
	expect(InputMap.action_get_events(&"salient_move_forward") == [own], "the project's action to be left alone")

	var other: NetClient = new_client()
	await join_and_spawn(other)
	await sight(_client, other)
	await frames(2)
	expect(part(_client, "Figures").count == 1, "a figure for the other player")

	await _look()
	await _act()
	await _turn_off()


func _look() -> void:
	var camera: Camera3D = root.get_camera_3d()
	var before: Vector2 = _client.look
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = Vector2(80.0, -40.0)
	Input.parse_input_event(motion)
	await frames(2)
	expect(_client.look.is_equal_approx(before + Vector2(5.0, -10.0) * PI / 180.0), "the mouse to turn the view up and right")
	expect(camera.rotation.is_equal_approx(Vector3(_client.look.x, _client.look.y, 0.0)), "the camera to follow")
	expect(camera.position.is_equal_approx(_client.local_player.eye_position), "the camera at the eyes")
	_stick(JOY_AXIS_RIGHT_Y, 1.0)
	await until(func() -> bool: return _client.look.x < -0.3)
	_stick(JOY_AXIS_RIGHT_Y, 0.0)


func _act() -> void:
	var player: NetLocalPlayer = _client.local_player
	var camera: Camera3D = root.get_camera_3d()
	print("step: the remapped key")
	key(KEY_I, true)
	await until(func() -> bool: return player.velocity.dot(-player.basis.z) > 4.0)
	key(KEY_I, false)
	print("step: the left stick")
	_stick(JOY_AXIS_LEFT_X, -1.0)
	await until(func() -> bool: return player.velocity.dot(-player.basis.x) > 4.0)
	_stick(JOY_AXIS_LEFT_X, 0.0)
	print("step: the triggers")
	_stick(JOY_AXIS_TRIGGER_LEFT, 1.0)
	_stick(JOY_AXIS_TRIGGER_RIGHT, 1.0)
	await until(func() -> bool: return player.aim_progress == 1.0 and part(_client, "Tracers").multimesh.visible_instance_count > 0)
	expect(camera.fov < 62.0, "the sights to zoom")
	_stick(JOY_AXIS_TRIGGER_LEFT, 0.0)
	_stick(JOY_AXIS_TRIGGER_RIGHT, 0.0)
	print("step: prone, and another weapon")
	tap(KEY_Z)
	tap(KEY_2)
	await until(func() -> bool: return player.stance == NetPlayer.Stance.PRONE and player.weapon == "grenade" and player.zoom == 1.0)
	expect(absf(camera.fov - 70.0) < 0.01, "the field of view to come back")

	print("step: typing")
	var field := LineEdit.new()
	root.add_child(field)
	field.grab_focus()
	tap(KEY_Z)
	await pause(0.3)
	expect(player.stance == NetPlayer.Stance.PRONE, "typing to do nothing in the match")
	field.free()


func _turn_off() -> void:
	for switch: String in ["controls_enabled", "camera_enabled", "show_placeholders", "show_effects", "show_smoke", "show_hud", "add_daylight"]:
		var before: int = _client.get_node(^"Parts").get_child_count()
		_client.set(switch, false)
		await frames(2)
		expect(_client.get_node(^"Parts").get_child_count() < before, "%s to take something away" % switch)
	_client.map_display = NetClient.MapDisplay.NEVER
	await frames(2)
	expect(_client.get_node(^"Parts").get_child_count() == 0, "nothing left")
	expect(root.get_camera_3d() == null and root.world_3d.fallback_environment == null, "no camera and no sky")
	expect(entity_of(_client, "jeep").get_child_count(true) == 0, "no placeholder")


func _stick(axis: JoyAxis, value: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.device = 1
	event.axis = axis
	event.axis_value = value
	Input.parse_input_event(event)
