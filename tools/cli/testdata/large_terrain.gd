extends SceneTree
## Saves terrain.scn: a square height map with a sample every metre, and as many each way as the argument says. It has
## hills of 100 m with ridges and cliffs, and bumps of every size down to 2 m.


func _init():
	var side = int(OS.get_cmdline_user_args()[0])
	var hills = FastNoiseLite.new()
	hills.frequency = 1.0 / 1024.0
	hills.fractal_octaves = 10
	hills.fractal_gain = 0.46
	var ridges = FastNoiseLite.new()
	ridges.seed = 1
	ridges.frequency = 1.0 / 600.0
	ridges.fractal_type = FastNoiseLite.FRACTAL_RIDGED
	ridges.fractal_octaves = 5
	var heights = PackedFloat32Array()
	heights.resize(side * side)
	for z in side:
		for x in side:
			heights[z * side + x] = 90.0 * hills.get_noise_2d(x, z) + 16.0 * ridges.get_noise_2d(x, z)
	var holder = CollisionShape3D.new()
	holder.shape = HeightMapShape3D.new()
	holder.shape.map_width = side
	holder.shape.map_depth = side
	holder.shape.map_data = heights
	var body = StaticBody3D.new()
	body.name = "Terrain"
	body.add_child(holder, true)
	holder.owner = body
	var scene = PackedScene.new()
	scene.pack(body)
	ResourceSaver.save(scene, "res://terrain.scn")
	body.free()
	quit()
