@tool
## Asks for the rules file that a SalientRules is imported from or exported to.

const Data := preload("../design/data.gd")


static func open(rules: SalientRules, to_save: bool) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE if to_save else EditorFileDialog.FILE_MODE_OPEN_FILE
	# Setting the file mode replaces the title.
	dialog.title = "Export Rules" if to_save else "Import Rules"
	dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.current_dir = ProjectSettings.globalize_path("res://")
	dialog.add_filter("*.toml", "Rules")
	dialog.file_selected.connect(func(path: String) -> void: _finish(rules.save_toml(path) if to_save else _import(rules, path)))
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.get_base_control().add_child(dialog)
	dialog.popup_file_dialog()


static func _import(rules: SalientRules, path: String) -> String:
	var imported := SalientRules.new()
	var problem: String = imported.load_toml(path)
	if not problem.is_empty():
		return problem
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Import Rules", UndoRedo.MERGE_DISABLE, rules)
	for variable: String in Data.variables_of(rules):
		history.add_do_property(rules, variable, imported.get(variable))
		history.add_undo_property(rules, variable, rules.get(variable))
	history.commit_action()
	return ""


static func _finish(problem: String) -> void:
	if not problem.is_empty():
		EditorInterface.get_editor_toaster().push_toast(problem, EditorToaster.SEVERITY_ERROR)
		printerr("Salient: ", problem)
