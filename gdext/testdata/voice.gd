extends "scenario.gd"
## Two players in one Godot, whose audio driver has no microphone. Speech is written to the library in its place.

const RATE: int = 44100

var speech: PackedByteArray = FileAccess.get_file_as_bytes("res://speech.pcm")
var failures: Array[String] = []


func _play() -> void:
	InputMap.add_action(&"game_melee")
	var taken := InputEventKey.new()
	taken.physical_keycode = KEY_V
	InputMap.action_add_event(&"game_melee", taken)
	var ann: NetClient = new_client()
	var mouth := NetVoice.new()
	mouth.talking_failed.connect(failures.append)
	ann.add_child(mouth)
	var bob: NetClient = new_client()
	bob.camera_enabled = true
	var ear := NetVoice.new()
	ear.client = bob
	ear.keys_enabled = false
	root.add_child(ear)
	expect(mouth.get_channel_problem(&"team") == "There is no voice chat here.", "no voice outside a match")
	await join_and_spawn(ann)
	await join_and_spawn(bob)
	await sight(bob, ann)
	await until(func() -> bool: return not mouth.get_channel_problem(&"proximity") and not ear.get_channel_problem(&"proximity"))
	expect(mouth.get_channels() == [&"proximity", &"team"], "the channels of a deathmatch, and not %s" % [mouth.get_channels()])
	await check_keys(mouth)
	await check_listening(ann, mouth, ear)
	await check_activation(mouth)
	# A voice may outlive its client, and be in the tree as the game quits.
	ann.queue_free()
	bob.free()
	await until(func() -> bool: return ear.get_channels().is_empty())
	ear.keys_enabled = true
	ear.mode = NetVoice.Mode.VOICE_ACTIVATION
	await press(KEY_B)
	expect(not ear.microphone_on, "the key not to turn the microphone on outside a match")


func check_keys(voice: NetVoice) -> void:
	expect(voice.get_channel_key(&"proximity") == "B", "a key that the game does not use")
	var chat := LineEdit.new()
	root.add_child(chat)
	chat.grab_focus()
	key(KEY_B, true)
	await frames(3)
	chat.free()
	await frames(3)
	expect(failures.is_empty(), "a typed key to do nothing, even once the chat has closed")
	key(KEY_B, false)
	await frames(2)
	var dialog := AcceptDialog.new()
	for surface: Viewport in [dialog, SubViewport.new()]:
		var field := LineEdit.new()
		surface.add_child(field)
		root.add_child(surface)
		if surface is AcceptDialog:
			dialog.popup_centered()
		field.grab_focus()
		await press(KEY_B)
		expect(failures.is_empty(), "a key that is typed in a %s to do nothing" % surface.get_class())
		surface.free()
	await press(KEY_B)
	expect(failures.size() == 1 and "enable_input" in failures[0], "to be told of the setting, and not %s" % [failures])
	expect("Enable Input" in voice._get_configuration_warnings()[0], "the editor to warn of it")
	ProjectSettings.set_setting("audio/driver/enable_input", true)
	expect(voice._get_configuration_warnings().is_empty(), "no warning with the setting on")
	await press(KEY_B)
	expect(failures[-1].begins_with("No microphone") and not voice.is_microphone_open(), "to be told that there is no microphone")
	var shown: Array[Node] = voice.find_children("*", "Label", true, false)
	expect(not shown.is_empty() and (shown[0] as Label).text == failures[-1], "the indicator to say so")
	voice.start_talking(&"squad")
	await frames(2)
	voice.stop_talking()
	expect(failures[-1] == "You are not on the squad channel now.", "to be told of a channel that is not there")


func check_listening(ann: NetClient, mouth: NetVoice, ear: NetVoice) -> void:
	var id: int = ann.local_player.id
	var events: Array[Array] = []
	ear.speaking_started.connect(func(player_id: int, channel: StringName) -> void: events.append([player_id, channel]))
	ear.speaking_stopped.connect(func(player_id: int, _channel: StringName) -> void: events.append([player_id]))
	var heard := AudioEffectCapture.new()
	heard.buffer_length = 3.0
	AudioServer.add_bus_effect(AudioServer.get_bus_index(ear.proximity_bus), heard)

	await say(mouth, &"team", 0.3)
	expect(events.is_empty(), "not to hear the enemy's radio")
	# Ann is straight ahead, so a quarter turn to the left puts her on the right.
	ear.client.set_input(Vector2.ZERO, ear.client.look.y + PI / 2.0, 0.0, 0)
	heard.clear_buffer()
	await say(mouth, &"proximity", 0.8)
	await until(func() -> bool: return events.size() >= 2 and not ear.is_speaking(id))
	expect(events[0] == [id, &"proximity"] and events[-1] == [id], "the signals, and not %s" % [events])
	var power := Vector2.ZERO
	for frame: Vector2 in heard.get_buffer(heard.get_frames_available()):
		power += frame * frame
	expect(power.y > 0.1 and power.y > 2.0 * power.x, "her voice from the right, and not %s" % power)

	ear.set_player_muted(id, true)
	events.clear()
	await say(mouth, &"proximity", 0.3)
	expect(events.is_empty() and ear.is_player_muted(id), "a muted player to be silent")
	var panel := NetVoicePanel.new()
	panel.voice = ear
	root.add_child(panel)
	await frames(2)
	var mute: CheckButton = panel.find_children("*", "CheckButton", true, false)[-1]
	expect(mute.text == "Mute" and mute.button_pressed, "the panel to show the mute")
	mute.button_pressed = false
	panel.free()
	await pause(0.2)
	await say(mouth, &"proximity", 0.3)
	await until(func() -> bool: return not events.is_empty())


func check_activation(voice: NetVoice) -> void:
	failures.clear()
	voice.mode = NetVoice.Mode.VOICE_ACTIVATION
	await pause(0.3)
	expect(not voice.microphone_on and failures.is_empty(), "the mode alone not to open the microphone")
	await press(KEY_B)
	expect(voice.microphone_on and failures.size() == 1, "the key to turn it on")
	await press(KEY_B)
	expect(not voice.microphone_on, "the key to turn it off")


func press(code: Key) -> void:
	key(code, true)
	await frames(3)
	key(code, false)
	await pause(0.25)


func say(voice: NetVoice, channel: StringName, seconds: float) -> void:
	voice.start_talking(channel)
	await frames(2)
	voice._voice.open_microphone(RATE, RATE)
	var began: int = Time.get_ticks_usec()
	var written: int = 0
	while written < seconds * RATE:
		await process_frame
		var samples := PackedVector2Array()
		while written < (Time.get_ticks_usec() - began) / 1e6 * RATE:
			samples.append(Vector2.ONE * speech.decode_s16(2 * written) / 32768.0)
			written += 1
		voice._voice.write_microphone(samples, PackedVector2Array(), 1.0)
	voice._voice.close_microphone()
	voice.stop_talking()
