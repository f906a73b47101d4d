@tool
extends EditorFileDialog
## Asks where to write the server's folder for the edited scene.

const ServerFolder := preload("server_folder.gd")

var _result := AcceptDialog.new()


func _init() -> void:
	file_mode = FILE_MODE_OPEN_DIR
	access = ACCESS_FILESYSTEM
	title = "Choose an Empty Folder for the Server"
	dir_selected.connect(_write, CONNECT_DEFERRED)
	_result.dialog_autowrap = true
	_result.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_result.queue_free()


func open() -> void:
	var last: String = EditorInterface.get_editor_settings().get_project_metadata("salient", "server_folder", "")
	current_dir = last if last else ProjectSettings.globalize_path("res://")
	popup_file_dialog()


func _write(folder: String) -> void:
	EditorInterface.save_all_scenes()
	var root: Node = EditorInterface.get_edited_scene_root()
	var problem: String = ServerFolder.write(root.scene_file_path if root != null else "", folder)
	if problem.is_empty():
		EditorInterface.get_editor_settings().set_project_metadata("salient", "server_folder", folder)
	_result.title = "Server Folder Not Written" if problem else "Server Folder Written"
	_result.dialog_text = problem if problem else "Run it with:\nsalient-server --game \"%s\"" % folder
	if not _result.is_inside_tree():
		get_parent().add_child(_result)
	_result.popup_centered(Vector2i(Vector2(640.0, 0.0) * EditorInterface.get_editor_scale()))
