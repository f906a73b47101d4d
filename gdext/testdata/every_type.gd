## The fields that internal/testgame gives every player.

const VALUES: Dictionary[String, Variant] = {
	"bool": true, "int8": -100, "uint8": 200, "int16": -30000, "uint16": 60000, "int32": -2147483648, "uint32": 4294967295,
	"int64": -(1 << 40), "float32": 1.5, "float64": 0.1, "angle": -PI / 2.0, "id": 0x80010002, "name": &"busy",
	"vector2": Vector2(1.0, -2.0), "vector3": Vector3(1.0, -2.0, 3.0), "vector2i": Vector2i(1, -2), "vector3i": Vector3i(1, -2, 3),
	"shorts": [1, -2, 3], "points": [Vector2(1.0, 2.0), Vector2(3.0, 4.0)], "flags": [false, true],
}


## Describes each field of a player that has another value or another type.
static func differences(player: NetPlayer) -> Array[String]:
	var found: Array[String] = []
	for key: String in VALUES:
		var value: Variant = player.get_field("every." + key)
		if typeof(value) != typeof(VALUES[key]) or value != VALUES[key]:
			found.append("%s is %s" % [key, var_to_str(value)])
	return found
