@tool
## Gives the Attach Script dialog a template for each base class. Godot looks for them only in the project's own folder.

const SOURCE: String = "res://addons/salient/editor/templates"
const FILE_NAME: String = "salient.gd"


## Copies those that the project lacks.
static func install() -> void:
	var folder: String = ProjectSettings.get_setting("editor/script/templates_search_path")
	for file: String in DirAccess.get_files_at(SOURCE):
		var target: String = folder.path_join(file.get_basename()).path_join(FILE_NAME)
		if FileAccess.file_exists(target) or DirAccess.make_dir_recursive_absolute(target.get_base_dir()) != OK:
			continue
		# A template is not a script until the dialog has filled it in.
		FileAccess.open(target.get_base_dir().path_join(".gdignore"), FileAccess.WRITE)
		DirAccess.copy_absolute(SOURCE.path_join(file), target)
