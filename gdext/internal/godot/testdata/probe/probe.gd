extends SceneTree

var _heard: Array = []


func _initialize() -> void:
	var probe: Probe = Probe.new()
	probe.name = "Subject"
	root.add_child(probe)
	_check_values(probe)
	_check_declarations(probe)
	_check_signals(probe)
	_check_failures(probe)

	Probe.new().free()
	var others: int = probe.living()
	var another: Probe = Probe.new()
	_same(probe.living(), others + 1)
	another.free()
	_same(probe.living(), others)

	for frame: int in 3:
		await process_frame
	_same(probe.seconds() > 0.0, true)
	print("done")
	quit()


# Typed calls pass bare values and call() passes Variants, so each is tried both ways.
func _check_values(probe: Probe) -> void:
	_same([probe.echo_bool(true), probe.call("echo_bool", false)], [true, false])
	_same([probe.echo_int(-(1 << 40)), probe.call("echo_int", 3)], [-(1 << 40), 3])
	_same([probe.echo_float(0.1), probe.call("echo_float", 2)], [0.1, 2.0])
	_same([probe.echo_string("żółw 🐢"), probe.echo_string(""), probe.call("echo_string", &"x")], ["żółw 🐢", "", "x"])
	_same([probe.echo_vector2(Vector2(1, 2)), probe.call("echo_vector2", Vector2i(3, 4))], [Vector2(1, 2), Vector2(3, 4)])
	_same([probe.echo_vector3(Vector3(1, 2, 3)), probe.call("echo_vector3", Vector3.UP)], [Vector3(1, 2, 3), Vector3.UP])
	_same([probe.count(0), probe.call("count", 2)], [PackedInt32Array(), PackedInt32Array([0, 0])])
	_same(probe.bad_utf8(), "a\uFFFDb")
	_same(probe.own_name(), "Subject")
	var nested: Dictionary = {"b": 200, "a": [
		null, "text", PackedInt32Array([1, -2]), PackedInt64Array([1 << 40]), PackedVector2Array([Vector2(1, 2)]),
		PackedVector3Array([Vector3(1, 0, 0), Vector3(0, 0, 3)]), PackedColorArray([Color(1, 0, 0, 0.5)]),
		PackedFloat32Array([0.5, -2.0]), PackedStringArray(["żółw", "", "x"]),
	]}
	_same([probe.nested(), probe.call("nested")], [nested, nested])

	var before: int = OS.get_static_memory_usage()
	for i: int in 1000:
		_same([probe.nested(), probe.call("echo_string", "leak?")], [nested, "leak?"])
	_same(OS.get_static_memory_usage() - before < 4000, true)


func _check_declarations(probe: Probe) -> void:
	probe.mood = Probe.MOOD_CROSS
	_same([probe.mood, probe.get("mood"), probe.sound_volume], [7, 7, 0.5])
	_same(ClassDB.class_get_property_default_value("Probe", "sound_volume"), 0.5)
	var listed: Array[Dictionary] = ClassDB.class_get_property_list("Probe", true)
	_same([listed[0].name, listed[0].usage], ["Sound", PROPERTY_USAGE_GROUP])
	_same([listed[1].hint, listed[1].hint_string], [PROPERTY_HINT_RANGE, "0,1,0.25"])
	_same(listed[2]["class_name"], &"Probe.Mood")


func _check_signals(probe: Probe) -> void:
	probe.rang.connect(func(text: String, place: Vector3) -> void:
		probe.collect_garbage()
		_heard = [probe.echo_string(text), place])
	probe.ring("hello")
	_same(_heard, ["hello", Vector3(0, 2, 0)])


func _check_failures(probe: Probe) -> void:
	_same(probe.fail(), "")
	_same([probe.follow_nil(), probe.call("follow_nil")], [0, 0])
	probe.ring_wrongly()
	probe.callv("echo_int", ["seven"])
	probe.callv("echo_int", [])
	probe.callv("echo_int", [1, 2])


func _same(got: Variant, want: Variant) -> void:
	if typeof(got) != typeof(want) or got != want:
		push_error("got %s, want %s" % [var_to_str(got), var_to_str(want)])
