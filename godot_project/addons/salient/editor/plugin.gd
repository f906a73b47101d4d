@tool
extends EditorPlugin
## Adds the Bake Map button, the level nodes' gizmos, the check of scripts, their templates and the export step. Play
## needs none of them.
##
## plugin.cfg is in this folder because the Create Node dialog hides every class under the folder of
## a plugin that is not enabled.

const BakeButton := preload("bake_button.gd")
const Checker := preload("checker.gd")
const Export := preload("export.gd")
const Gizmos := preload("gizmos.gd")
const ScriptInspector := preload("script_inspector.gd")
const ServerFolderDialog := preload("server_folder_dialog.gd")

const MENU_ITEM: String = "Bake Salient Map"
const FOLDER_MENU_ITEM: String = "Write Salient Server Folder..."

var _button: BakeButton
var _export: Export
var _gizmos: Gizmos
var _checker: Checker
var _inspector: ScriptInspector
var _folder_dialog: ServerFolderDialog


func _enter_tree() -> void:
	_button = BakeButton.new()
	_export = Export.new()
	_gizmos = Gizmos.new()
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	add_tool_menu_item(MENU_ITEM, _button.bake)
	add_export_plugin(_export)
	add_node_3d_gizmo_plugin(_gizmos)
	scene_changed.connect(_button.check.unbind(1))
	scene_saved.connect(_button.check.unbind(1))
	_button.check()
	_add_script_tools()


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
	remove_tool_menu_item(FOLDER_MENU_ITEM)
	_folder_dialog.queue_free()
	_checker.queue_free()
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_export_plugin(_export)
	remove_tool_menu_item(MENU_ITEM)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	_button.free()


func _add_script_tools() -> void:
	_checker = Checker.new()
	add_child(_checker)
	scene_changed.connect(_checker.check_soon.unbind(1))
	scene_saved.connect(_checker.check_soon.bind(true).unbind(1))
	resource_saved.connect(_checker.check_soon.bind(true).unbind(1))
	# A script may be saved by another editor.
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_checker.check_soon)
	_checker.check_soon()
	_inspector = ScriptInspector.new()
	_inspector.checker = _checker
	add_inspector_plugin(_inspector)
	_folder_dialog = ServerFolderDialog.new()
	EditorInterface.get_base_control().add_child(_folder_dialog)
	add_tool_menu_item(FOLDER_MENU_ITEM, _folder_dialog.open)
