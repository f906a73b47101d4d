@tool
extends Node3D
## A stand-in for the addon HTerrain, with the part of its API that the bake uses. Like the addon, it has its collision
## in the physics server, and none of the holes that it draws.

const SIDE = 17


class Data:
	func get_resolution():
		return SIDE

	func get_all_heights():
		return PackedFloat32Array(range(SIDE * SIDE).map(func(i): return sin(i * 12.9) * 0.3))

	func get_map_count(_channel):
		return 1

	# The splat map has the second texture to the east, and the colour map a hole of 5 by 5 samples.
	func get_image(channel, _index):
		var image = Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGBA8)
		image.fill(Color(1, 0, 0, 0) if channel == 2 else Color.WHITE)
		image.fill_rect(Rect2i(10, 0, SIDE, SIDE) if channel == 2 else Rect2i(2, 2, 5, 5), Color(0.2, 0.8, 0, 0))
		return image


var collision_enabled = true
var collision_layer = 1


func _ready():
	var shape = PhysicsServer3D.heightmap_shape_create()
	PhysicsServer3D.shape_set_data(shape, {"width": SIDE, "depth": SIDE, "heights": get_data().get_all_heights(), "min_height": -1, "max_height": 1})
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_attach_object_instance_id(body, get_instance_id())
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, get_internal_transform().translated_local(Vector3(8, 0, 8)))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	tree_exiting.connect(func(): [body, shape].map(PhysicsServer3D.free_rid))


func get_data():
	return Data.new()


func get_internal_transform():
	return global_transform.scaled_local(Vector3.ONE * 2)


func get_shader_type():
	return "Classic4Lite"


func get_texture_set():
	return null
