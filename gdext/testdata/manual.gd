extends "scenario.gd"
## The Go test has put the manual's example in example.gd.


func _play() -> void:
	var names: PackedStringArray = ClassDB.class_get_integer_constant_list(&"NetClient", true)
	var accessors: Array[StringName] = []
	for property: Dictionary in ClassDB.class_get_property_list(&"NetClient", true):
		if property.usage & PROPERTY_USAGE_STORAGE:
			names.append(property.name)
			accessors.append_array(["set_" + property.name, "get_" + property.name])
	for member: Dictionary in ClassDB.class_get_method_list(&"NetClient", true) + ClassDB.class_get_signal_list(&"NetClient", true):
		if member.name not in accessors:
			names.append(member.name)
	print("members: ", " ".join(names))

	var scene: Node3D = load("res://example.gd").new()
	var client := NetClient.new()
	var camera := Camera3D.new()
	client.server_port = port
	scene.add_child(client, true)
	scene.add_child(camera, true)
	root.add_child(scene)
	await client.spawned
	await process_frame
	var start: Vector3 = camera.position
	Input.action_press(&"ui_up")
	await until(func() -> bool: return camera.position.z < start.z - 1.0)
	expect(scene.get_child(2) is MeshInstance3D, "the map to be drawn")
