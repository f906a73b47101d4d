func test() -> void:
	var third := 1.0 / 3
	print(third, " ", 1e20, " ", 123456789.123456789, " ", 0.1 + 0.2, " ", INF, " ", Vector3(third, 1e-7, 12345.678))
	print("%5d|%-5d|%05d|%+d|%X|%8.3f|%5s|%c|%.1v|%%" % [1, 2, -3, 4, 255, third, "é", 65, Vector2(1, 2)])
	print("{0} and {1}".format(["a", 2.0]), " {n}".format({"n": [&"x", "y\n"]}), String.num(third, 3))
	var text := " Hello, wörld "
	print(text.strip_edges().to_upper(), text.find("r"), text.substr(8, 3), text.split(","), text[9], "max_hp2".capitalize())
	print("12abc3".to_int(), " ", "1.5e2".to_float(), " ", "7".pad_zeros(3), " ", "-".join(["a", "b"]), "ab".lpad(4, "."))

	var v := Vector3(third, 2, -3)
	print(v * third, v.normalized(), v.cross(Vector3.UP), v.rotated(Vector3.UP, third), v.slide(Vector3.UP), v.length())
	print(v.move_toward(Vector3.ONE, 0.7), v.lerp(Vector3.ONE, third), v.limit_length(), v.snappedf(0.25), Vector3i(v) * 2)
	print(Vector2(3, third).angle(), Vector2i(7, -7) / 2, Vector2i(1, 2) * third, Vector2(1, third).direction_to(Vector2.UP))
	print(sin(third), " ", pow(third, 2.5), " ", atan2(third, -1), " ", log(third), " ", exp(third), " ", fposmod(-third, 1))
	print(max(1, third), " ", clamp(5, third, 9.0), " ", snapped(third, 0.1), " ", wrapi(-1, 0, 5), " ", lerp_angle(0, 5, third))

	var floats: Array[float] = [3, 1, 2]
	floats.append(4)
	floats.insert(1, 0)
	floats.sort()
	print(floats, floats.slice(1, -1), floats.has(2), floats.pop_front(), floats.max(), floats.bsearch(3), [].pop_back())
	var packed := PackedFloat32Array([0.1, 2])
	var bytes := PackedByteArray([300])
	print(packed, bytes + bytes, packed.duplicate() == packed)
	var scores: Dictionary[String, int] = {"b": 2, "a": 1}
	scores.erase("b")
	scores["b"] = 3
	scores.merge({"a": 9, "c": 4})
	print(scores, scores.get("z"), scores.keys(), scores.has(&"a"), {}, {x = 1}, {Vector2i.ONE: null})
