extends "builder.gd"
## Saves scenes of terrain, of water, and of a level far from the origin.


func scripted(parent, script, properties):
	return add(parent, load("res://terrain/%s.gd" % script).new(), properties)


func _init():
	for version in ["0.9.3a", "1.0.2", "1.1.0"]:
		var top = Node3D.new()
		var regions = scripted(top, "terrain_3d", {"name": "Regions", "version": version})
		if version == "0.9.3a":
			regions.collision_mode = 0
			add(top, "bake_settings", {"bake_bare_meshes": false})
		else:
			add(regions, MeshInstance3D.new(), {"name": "Hut", "mesh": BoxMesh.new(), "position": Vector3(8, 2, 8)})
		scripted(top, "hterrain", {"name": "Hills", "position": Vector3(20, 0, -10)}).set_meta("salient_surfaces", ["", "rock"])
		save(top, "res://addons_%s.tscn" % version.left(3).replace(".", ""))

	var own = Node3D.new()
	scripted(own, "chunks", {"name": "Chunks", "position": Vector3(0, 0, 20)})
	add(own, Node.new())
	scripted(own, "no_tool", {"name": "NoTool"})
	scripted(own, "hidden_body", {"name": "Hidden", "position": Vector3(0, 1, 40)})
	body(own, box(Vector3(4, 1, 4)), {"position": Vector3(0, 0, 50)})
	save(own, "res://own.tscn")

	var slope = PackedFloat32Array(range(33 * 33).map(func(i): return sin(i * 12.9) * 0.1 - 0.2))
	var far = with(Node3D.new(), {"position": Vector3(300_000, 0, -200_000)})
	body(far, with(HeightMapShape3D.new(), {"map_width": 33, "map_depth": 33, "map_data": slope}), {"rotation": Vector3(0, PI / 2, 0)})
	body(far, box(), {"position": Vector3(4, 1, 4)})
	add(far, "spawn_point", {"position": Vector3(-3, 0, 2)})
	add(add(far, "water", {"name": "Lake", "position": Vector3(8, -1, 0), "size": Vector3(6, 4, 10), "color": Color("123456")}), MeshInstance3D.new(), {"mesh": BoxMesh.new()})
	save(far, "res://far.tscn")
	quit()
