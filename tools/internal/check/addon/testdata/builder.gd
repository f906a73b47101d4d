extends SceneTree
## What the scripts that make test scenes share.


func add(parent, node, properties = {}):
	if node is String:
		var script = load("res://addons/salient/nodes/%s.gd" % node)
		node = script.new()
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


func with(resource, properties):
	for key in properties:
		resource.set(key, properties[key])
	return resource


func body(parent, shape, properties = {}, shape_properties = {}):
	var made = add(parent, StaticBody3D.new(), properties)
	add(made, CollisionShape3D.new(), shape_properties.merged({"shape": shape}))
	return made


func box(size = Vector3(3, 2, 4)):
	return with(BoxShape3D.new(), {"size": size})


func paint(color, material_name = ""):
	return with(StandardMaterial3D.new(), {"albedo_color": Color(color), "resource_name": material_name})


func save(top, path):
	top.name = path.get_file().get_basename().capitalize()
	adopt(top, top)
	var scene = PackedScene.new()
	scene.pack(top)
	ResourceSaver.save(scene, path)
	top.free()


func adopt(node, top):
	for child in node.get_children():
		child.owner = top
		if child.scene_file_path.is_empty():
			adopt(child, top)
