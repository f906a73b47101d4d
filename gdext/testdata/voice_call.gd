extends "scenario.gd"
## One end of a call over a bad link, on real audio devices, until the file hang_up appears. With --talk it holds the
## proximity key. With --loudspeakers FILE it also plays those samples where its microphone hears them.


func _play() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var client: NetClient = new_client()
	client.camera_enabled = true
	client.simulated_latency_ms = 80
	client.simulated_jitter_ms = 10
	client.simulated_loss_percent = 2.0
	var voice := NetVoice.new()
	voice.echo_cancelling = "--no-echo-cancelling" not in arguments
	if "--through-bus" in arguments:
		NetVoice._Microphone.reads_bus = true
	voice.talking_failed.connect(func(reason: String) -> void: push_error(reason))
	client.add_child(voice)
	await join_and_spawn(client)
	await until(func() -> bool: return voice.get_channel_problem(&"proximity").is_empty())
	if "--loudspeakers" in arguments:
		await play_aloud(voice, arguments[-1])
	if "--talk" in arguments:
		key(KEY_V, true)
	print("ready")
	await voice.speaking_started
	print("hearing")
	await until(func() -> bool: return FileAccess.file_exists("res://hang_up"))
	var stats: Dictionary[String, int] = voice.get_stats()
	print("frames: %d %d" % [stats["frames_played"], stats["frames_concealed"]])
	key(KEY_V, false)
	await until(func() -> bool: return not voice.is_microphone_open())


func play_aloud(parent: Node, path: String) -> void:
	AudioServer.output_device = "mouth"
	await pause(0.5)
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.data = FileAccess.get_file_as_bytes(path)
	var player := AudioStreamPlayer.new()
	player.stream = stream
	parent.add_child(player)
	player.play()
