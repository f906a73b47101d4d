@tool
extends Node3D
## Has collision in the physics server, and does not hand it over.


func _ready():
	var shape = PhysicsServer3D.box_shape_create()
	PhysicsServer3D.shape_set_data(shape, Vector3(6, 1, 6))
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_attach_object_instance_id(body, get_instance_id())
	PhysicsServer3D.body_add_shape(body, shape, global_transform)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	tree_exiting.connect(func(): [body, shape].map(PhysicsServer3D.free_rid))
