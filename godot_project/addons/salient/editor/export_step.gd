@tool
extends EditorPlugin
## Keeps export.gd among the editor's export plugins until the editor closes, whether Salient's plugin is enabled or not.

const Export := preload("export.gd")

const NODE_NAME: String = "SalientExportStep"

var _export := Export.new()


## Does nothing if the step is there already, or if the editor is not yet.
static func install() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree == null or tree.root.find_children("*", "EditorNode", false, false).is_empty():
		return
	if not EditorInterface.get_base_control().has_node(NODE_NAME):
		var step: Node = new()
		step.name = NODE_NAME
		EditorInterface.get_base_control().add_child(step)


func _enter_tree() -> void:
	add_export_plugin(_export)


func _exit_tree() -> void:
	remove_export_plugin(_export)
