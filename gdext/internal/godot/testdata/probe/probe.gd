extends SceneTree


func _initialize() -> void:
	var probe: Probe = Probe.new()
	probe.name = "Subject"
	root.add_child(probe)
	_check_values(probe)
	_check_failures(probe)

	Probe.new().free()
	var others: int = probe.living()
	var another: Probe = Probe.new()
	_same(probe.living(), others + 1)
	another.free()
	_same(probe.living(), others)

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
	_same([probe.echo_mood(Probe.MOOD_CROSS), probe.call("echo_mood", 0)], [7, 0])
	var bytes := PackedByteArray([0, 255])
	_same([probe.echo_bytes(bytes), probe.call("echo_bytes", bytes), probe.echo_bytes(PackedByteArray())], [bytes, bytes, PackedByteArray()])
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


func _check_failures(probe: Probe) -> void:
	_same(probe.fail(), "")
	_same([probe.follow_nil(), probe.call("follow_nil")], [0, 0])
	probe.callv("echo_int", ["seven"])
	probe.callv("echo_int", [])
	probe.callv("echo_int", [1, 2])


func _same(got: Variant, want: Variant) -> void:
	if typeof(got) != typeof(want) or got != want:
		push_error("got %s, want %s" % [var_to_str(got), var_to_str(want)])
