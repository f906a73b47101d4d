@tool
extends Node3D
## A terrain of a game's own, which hands over its collision and has none in Godot.


func _get_salient_collision() -> Array:
	var heights = HeightMapShape3D.new()
	heights.map_width = 3
	heights.map_data = PackedFloat32Array([1, 1, 1, 1, 1, 1])
	return [
		{"shape": heights, "transform": Transform3D(Basis.from_scale(Vector3(8, 1, 8)), Vector3.ZERO), "surfaces": ["sand", "snow"], "cell_surfaces": PackedByteArray([1, 0])},
		{"shape": BoxShape3D.new(), "transform": Transform3D(Basis(), Vector3(0, 3, 9)), "surfaces": ["crate"]},
		{"shape": heights, "cell_surfaces": PackedByteArray([0])},
		{"shapes": heights},
	]
