@tool
extends EditorPlugin
## Uses the overlay and the Salient Map panel as a designer does, on island.tscn.

var button


func _enter_tree():
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	var level = EditorInterface.get_edited_scene_root()
	button = EditorInterface.get_base_control().find_child("SalientBake", true, false)
	var report = button._report
	var overlay = button._overlay
	await settle()
	button.pressed.emit()
	report.cancel_pressed.emit()
	await settle()
	print("cancelled: ", report.title, ", map ", FileAccess.file_exists("res://island.smap"))

	button.pressed.emit()
	await settle()
	for kind in ["reachable", "unreachable"]:
		var boxes = overlay.view._groups[kind].get_children().map(func(drawn): return drawn.mesh.get_aabb().grow(0.1))
		var holds = func(point): return boxes.any(func(box): return box.has_point(point))
		print(kind, " holds the yard ", holds.call(Vector3(5, 0.5, 2)), ", the island ", holds.call(Vector3(4, 2, 9)))
	print("row ", report._diagnostics.get_root().get_child(0).get_text(0))
	report._diagnostics.get_root().get_child(0).select(0)
	await settle()
	var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var ahead = camera.to_local(level.get_node("Outpost").global_position).normalized()
	print("selected ", EditorInterface.get_selection().get_selected_nodes()[0].name, ", in view ", ahead.z < -0.99)
	EditorInterface.save_scene_as(level.scene_file_path, false)
	await settle()
	print("saved ", FileAccess.get_file_as_string(level.scene_file_path).count("[node "), " nodes")

	var client = NetClient.new()
	client.game = SalientGame.new()
	client.game.rules = SalientRules.new()
	client.game.rules.movement_jump_speed_mps = 9.0
	level.add_child(client)
	button.check()
	await settle()
	print("with a higher jump: ", report.title, ", cut off ", overlay.view.counts.has("unreachable"))
	client.free()
	button.check()
	await settle()

	var before = FileAccess.get_md5("res://island.smap")
	report._convert.pressed.emit()
	print("after an edit: ", overlay.notice)
	var history = get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(level))
	history.undo()
	print("after undo, ", level.get_child_count(), " children")
	history.redo()
	button.pressed.emit()
	await settle()
	print("same map ", FileAccess.get_md5("res://island.smap") == before, ", found spawns ", overlay.view.spawns.size())

	level.get_node("Island").position.z += 1
	EditorInterface.save_scene_as(level.scene_file_path, false)
	await settle()
	print("after a check: ", overlay.notice)
	print("done")


func settle():
	for i in 8:
		await get_tree().process_frame
		while button._job != null:
			await get_tree().process_frame
