@tool
extends EditorPlugin
## Presses Bake Map once.


func _enter_tree():
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	for i in 10:
		await get_tree().process_frame
	var button = EditorInterface.get_base_control().find_child("SalientBake", true, false)
	button.pressed.emit()
	while button.state == button._State.BAKING:
		await get_tree().process_frame
	var rows = button._report._diagnostics.get_root()
	for row in rows.get_children() if rows != null else []:
		print("note ", row.get_text(0))
	print("done ", button._report.title)
