@tool
extends EditorPlugin
## Uses the Salient plugin as a designer does, on nodes.tscn.

var button


func _enter_tree():
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	var level = EditorInterface.get_edited_scene_root()
	button = EditorInterface.get_base_control().find_child("SalientBake", true, false)
	await frames(5)
	for node in level.find_children("*", "Node3D"):
		if node.has_method("_salient_marker"):
			print("gizmos ", node.name, " ", node.get_gizmos().size(), " warnings ", node._get_configuration_warnings())
	# The Create Node dialog lists only the classes whose base Godot has worked out.
	for entry in ProjectSettings.get_global_class_list():
		if "/nodes/" in entry["path"]:
			print("listed under ", entry["base"])
	await bake()

	var lift = level.get_node("Lift")
	lift.move_seconds = 0.1
	print("hasty ", lift._get_configuration_warnings())
	await bake()
	button._report._diagnostics.get_root().get_child(0).select(0)
	print("selected ", EditorInterface.get_selection().get_selected_nodes().map(func(node): return str(node.name)))
	lift.move_seconds = 4
	button.check()
	while button.state != button._State.FRESH:
		await frames(1)

	lift.position.x += 1
	EditorInterface.save_scene_as(level.scene_file_path, false)
	while button.state != button._State.STALE:
		await frames(1)
	print("button ", button.text)
	await bake()
	print("button ", button.text)
	print("done")

	EditorInterface.inspect_object(level.get_node("NetClient/Slow"))
	var script = load("res://slow.gd")
	script.source_code = script.source_code.replace("pass", "await get_tree().process_frame")
	ResourceSaver.save(script)
	while not "slow.gd" in str(level.get_node("NetClient")._get_configuration_warnings()):
		await frames(1)
	print("client warnings ", level.get_node("NetClient")._get_configuration_warnings())


func bake():
	button.pressed.emit()
	while button.state == button._State.BAKING:
		await frames(1)
	print("report ", button._report.title, ": ", button._report._summary.text)


func frames(count):
	for i in count:
		await get_tree().process_frame
