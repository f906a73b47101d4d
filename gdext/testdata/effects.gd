extends "scenario.gd"
## Listens to a match through NetEffects, and to what Godot mixes of it.

const Recipes := preload("res://addons/salient/effects/recipes.gd")

var client: NetClient
var effects := NetEffects.new()
var heard: Array[StringName] = []
var capture := AudioEffectCapture.new()


func _play() -> void:
	client = new_client()
	client.camera_enabled = true
	client.add_child(effects)
	effects.sound_played.connect(func(sound: StringName, _at: Vector3) -> void: heard.append(sound))
	capture.buffer_length = 2.0
	AudioServer.add_bus_effect(0, capture)
	await join_and_spawn(client)
	await until(effects.has_sounds)
	_compare_sounds()
	await _hear_an_enemy()
	await _replace_a_sound()
	await _mix()
	expect(_voices()[0].playing, "a sound as the game quits, which must not leak")


func _compare_sounds() -> void:
	var first: PackedByteArray = Recipes.make("step.wood", 0).data
	expect(first == Recipes.make("step.wood", 0).data and first != Recipes.make("step.wood", 1).data, "a take to depend on its seed alone")


func _hear_an_enemy() -> void:
	print("step: an enemy")
	var enemy: NetClient = new_client()
	await join_and_spawn(enemy)
	await sight(client, enemy)
	var shots: Array[Vector3] = []
	client.shot_fired.connect(func(_id: int, from: Vector3, _to: Vector3) -> void: shots.append(from))
	var past_the_head: Vector3 = aim_at(enemy, client.local_player.eye_position + Vector3(0.0, 0.0, 1.2))
	await hold(enemy, Vector2.ZERO, past_the_head, NetClient.Buttons.FIRE, func() -> bool: return &"near_miss.rifle" in heard)
	var ground: Vector3 = aim_at(enemy, client.local_player.position + Vector3(2.0, 0.0, 2.0))
	await hold(enemy, Vector2.ZERO, ground, NetClient.Buttons.FIRE, func() -> bool: return &"impact.stone" in heard)
	await hold(enemy, Vector2.UP, ground, NetClient.Buttons.RELOAD, func() -> bool: return &"step.stone" in heard and &"reload.rifle" in heard)
	expect(heard.count(&"shot.rifle") == shots.size(), "a sound for each of %d shots, not %s" % [shots.size(), heard])
	expect(_marks() > 0 and _marks() == heard.count(&"impact.stone"), "a mark for each impact, not %d" % _marks())
	enemy.free()


func _marks() -> int:
	var marks: MultiMeshInstance3D = effects._visuals._marks
	return marks.multimesh.visible_instance_count


func _replace_a_sound() -> void:
	print("step: streams")
	var own: AudioStream = Recipes.make("kill", 0)
	effects.streams = {&"shot": null, &"shot.rifle": own}
	heard.clear()
	effects.play(&"shot.pistol")
	expect(heard.is_empty(), "an empty entry to be silent")
	await hold(client, Vector2.ZERO, Vector3.ZERO, NetClient.Buttons.FIRE, func() -> bool: return &"shot.rifle" in heard)
	expect(_voices().any(func(voice: AudioStreamPlayer3D) -> bool: return voice.stream == own), "the game's stream for the rifle")


func _mix() -> void:
	print("step: the mix")
	var camera: Transform3D = root.get_camera_3d().global_transform
	for side: float in [-1.0, 1.0]:
		await until(func() -> bool: return not _voices().any(func(voice: AudioStreamPlayer3D) -> bool: return voice.playing))
		var peak: Vector2 = await _peak_of(&"impact.stone", camera * Vector3(3.0 * side, 0.0, 0.0), 1)
		expect((peak.y / peak.x) ** side > 2.0, "the side %d to be louder, not %s" % [side, peak])
	var loudest: Vector2 = await _peak_of(&"explosion", camera.origin + Vector3.UP, 100)
	expect(loudest.x > 0.5 and loudest[loudest.max_axis_index()] < 0.95, "the limiter to hold, not %s" % loudest)
	expect(_voices().size() == effects.max_voices, "no more than the pool's voices, not %d" % _voices().size())


func _voices() -> Array[AudioStreamPlayer3D]:
	return effects._mixer._voices


# Returns the peaks of the left and the right channel, over the 0.3 s after a sound has been played some times.
func _peak_of(sound: StringName, at: Vector3, times: int) -> Vector2:
	for i: int in times:
		effects.play(sound, at)
	capture.clear_buffer()
	await until(func() -> bool: return capture.get_frames_available() > 0.3 * AudioServer.get_mix_rate())
	var peak := Vector2.ZERO
	for frame: Vector2 in capture.get_buffer(capture.get_frames_available()):
		peak = peak.max(frame.abs())
	return peak
