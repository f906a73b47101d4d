extends "builder.gd"
## Saves geometry.tscn, with one kind of geometry every 40 m along X, and prints their names.

const TURN = Vector3(0.3, 0.7, -0.4)
const WEDGE = [Vector3(-2, -1, -2), Vector3(3, -1, -1), Vector3(0, -1, 3), Vector3(1, 2.5, 0), Vector3(-1, 1, 1), Vector3(0, 0, 0)]

var top = Node3D.new()


func cell(kind):
	print("cell ", kind)
	return add(top, Node3D.new(), {"name": kind, "position": Vector3(40 * top.get_child_count(), 0, 0)})


func hull(scale = 1.0):
	return with(ConvexPolygonShape3D.new(), {"points": PackedVector3Array(WEDGE.map(func(p): return p * scale))})


func prism():
	return with(PrismMesh.new(), {"size": Vector3(4, 3, 5), "left_to_right": 0.2})


func hills(width, depth):
	var heights = PackedFloat32Array()
	for i in width * depth:
		heights.append(sin(i * 12.9898) * 0.6)
	return with(HeightMapShape3D.new(), {"map_width": width, "map_depth": depth, "map_data": heights})


func carved(parent, properties):
	var csg = add(parent, CSGCombiner3D.new(), properties)
	add(csg, CSGBox3D.new(), {"size": Vector3(5, 4, 5)})
	add(csg, CSGCylinder3D.new(), {"radius": 1.2, "height": 9, "operation": CSGShape3D.OPERATION_SUBTRACTION, "rotation": TURN})
	add(csg, CSGSphere3D.new(), {"radius": 1.5, "position": Vector3(2, 2, 0)})
	add(add(csg, Node3D.new()), CSGTorus3D.new(), {"position": Vector3(0, -3, 0), "use_collision": true})


func grid(parent, shapes, properties = {}):
	var library = MeshLibrary.new()
	library.create_item(7)
	library.set_item_mesh(7, with(PrismMesh.new(), {"size": Vector3(1.5, 1, 2), "left_to_right": 0.1}))
	library.set_item_mesh_transform(7, Transform3D(Basis(), Vector3(0.2, 0.1, 0)))
	library.set_item_shapes(7, shapes)
	var map = add(parent, GridMap.new(), properties.merged({"mesh_library": library, "cell_size": Vector3(2, 1.5, 2.5)}))
	for i in 24:
		map.set_cell_item(Vector3i(i % 4 - 2, i / 12 - 1, i / 4 % 3 - 1), 7, i)


func _initialize():
	add(top, "bake_settings", {"collision_mask": 0b101})
	print("cell settings")
	body(cell("box"), box(), {"rotation": TURN}, {"position": Vector3(1, 0.5, 0), "rotation": -TURN * 2})
	body(cell("round_sphere"), with(SphereShape3D.new(), {"radius": 2.5}), {"rotation": TURN})
	body(cell("round_capsule"), with(CapsuleShape3D.new(), {"radius": 1.2, "height": 6}), {"rotation": TURN})
	body(cell("round_cylinder"), with(CylinderShape3D.new(), {"radius": 2, "height": 3}), {"rotation": TURN})
	body(cell("round_scaled"), with(SphereShape3D.new(), {"radius": 0.1}), {"scale": Vector3.ONE * 30})
	body(cell("convex"), hull(), {"rotation": TURN})
	var ramp = [Vector3(-2, -1, -2), Vector3(2.3, -1.1, -2), Vector3(0.1, 1.7, -1.37), Vector3(1, 3, 400), Vector3(0, -3, -150)]
	body(cell("convex_long"), with(ConvexPolygonShape3D.new(), {"points": PackedVector3Array(ramp)}))
	body(cell("concave"), prism().create_trimesh_shape(), {"rotation": TURN})
	add(add(cell("polygon"), StaticBody3D.new(), {"rotation": TURN}), CollisionPolygon3D.new(), {
		"depth": 2, "polygon": PackedVector2Array([Vector2(-3, -3), Vector2(3, -3), Vector2(3, 0), Vector2(0, 0), Vector2(0, 3), Vector2(-3, 3)]),
	})
	body(cell("heights_square"), hills(16, 16))
	body(cell("heights_oblong"), hills(9, 14), {"rotation": TURN / 3, "scale": Vector3.ONE * 0.8})
	add(cell("mesh"), MeshInstance3D.new(), {"mesh": prism(), "rotation": TURN})
	var strip = SurfaceTool.new()
	strip.begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for i in 8:
		strip.add_vertex(Vector3(i / 2 * 2 - 3, i % 3 * 0.5, 3 - i % 2 * 6))
	add(cell("mesh_strip"), MeshInstance3D.new(), {"mesh": strip.commit()})
	var skewed = add(cell("mesh_sheared_and_mirrored"), Node3D.new(), {"scale": Vector3(-1.5, 1, 0.7)})
	add(skewed, MeshInstance3D.new(), {"mesh": prism(), "rotation": TURN})
	var looked = body(cell("body_with_a_larger_look"), box())
	add(looked, MeshInstance3D.new(), {"mesh": with(BoxMesh.new(), {"size": Vector3.ONE * 6})})
	body(add(cell("mesh_with_a_body"), MeshInstance3D.new(), {"mesh": with(BoxMesh.new(), {"size": Vector3.ONE * 6})}), hull())
	carved(cell("csg"), {"use_collision": true, "rotation": TURN})
	carved(cell("csg_bare"), {})
	carved(cell("csg_hidden_with_collision"), {"use_collision": true, "visible": false})
	grid(cell("gridmap"), [box(Vector3(1.5, 0.5, 1)), Transform3D(Basis.from_euler(TURN), Vector3(0.2, 0.3, 0)), hull(0.2), Transform3D()], {"rotation": TURN})
	grid(cell("gridmap_scaled_off_centre"), [hull(0.3), Transform3D(Basis(), Vector3.UP * 0.3)], {"cell_scale": 1.3, "cell_center_y": false})
	grid(cell("gridmap_bare"), [])
	var multi = with(MultiMesh.new(), {"transform_format": MultiMesh.TRANSFORM_3D, "use_colors": true, "instance_count": 3, "mesh": prism()})
	multi.buffer = PackedFloat32Array([
		0, 0, 0.5, -2, 0, 1, 0, 0, -0.5, 0, 0, 1, 1, 1, 1, 1,
		-0.5, 0, 0, 2, 0, 0.5, 0, 1, 0, 0, 0.5, 0, 1, 1, 1, 1,
		1, 0, 0, 0, 0, 1, 0, 100, 0, 0, 1, 0, 1, 1, 1, 1,
	])
	multi.visible_instance_count = 2
	add(cell("multimesh"), MultiMeshInstance3D.new(), {"multimesh": multi})

	var inner = Node3D.new()
	body(inner, hull(0.6), {"position": Vector3(1, 0, 0), "rotation": TURN})
	save(inner, "res://inner.tscn")
	var outer = Node3D.new()
	for side in [-1, 1]:
		add(outer, load("res://inner.tscn").instantiate(), {"position": Vector3(0, side, side), "rotation": TURN * side})
	save(outer, "res://outer.tscn")
	add(cell("instanced_twice_over"), load("res://outer.tscn").instantiate(), {"scale": Vector3.ONE * 1.4, "rotation": TURN})
	body(add(add(cell("nested"), Node3D.new(), {"rotation": TURN, "scale": Vector3.ONE * 2}), Node3D.new(), {"position": Vector3.UP, "scale": Vector3.ONE * 0.6}), box())
	body(cell("stretched"), hull(), {"scale": Vector3(0.6, 1.5, 1.2), "rotation": TURN})
	body(cell("mirrored_convex"), hull(), {"scale": Vector3(-1, 1, 1), "rotation": TURN})
	body(cell("mirrored_concave"), prism().create_trimesh_shape(), {"scale": Vector3(1, 1, -1), "rotation": TURN})
	body(cell("third_layer"), box(), {"collision_layer": 0b110})
	body(cell("hidden_body"), box(), {"visible": false})
	# With Jolt, Godot 4.6 puts a plane at minus its distance, and so not where the editor draws it.
	var distance = 0 if "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine") else -20
	body(cell("plane"), with(WorldBoundaryShape3D.new(), {"plane": Plane(Vector3(0, 1, 0.05).normalized(), distance)}), {"position": Vector3(0, -30 - distance, 0)})

	body(cell("empty_disabled"), box(), {}, {"disabled": true})
	body(cell("empty_second_layer"), box(), {"collision_layer": 0b10})
	add(cell("empty_csg_layer"), CSGBox3D.new(), {"use_collision": true, "collision_layer": 0b10})
	grid(cell("empty_gridmap_layer"), [box(), Transform3D()], {"collision_layer": 0b10})
	body(cell("empty_process_disabled"), box(), {"process_mode": Node.PROCESS_MODE_DISABLED})
	add(cell("empty_hidden_mesh"), MeshInstance3D.new(), {"mesh": prism(), "visible": false})
	body(cell("empty_ignored"), box()).add_to_group("salient_ignore", true)
	add(add(cell("empty_area"), Area3D.new()), CollisionShape3D.new(), {"shape": box()})
	add(add(cell("empty_animatable"), AnimatableBody3D.new()), CollisionShape3D.new(), {"shape": box()})
	body(add(cell("empty_door"), "door"), box())
	save(top, "res://geometry.tscn")
	quit()
