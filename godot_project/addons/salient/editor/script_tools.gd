@tool
extends Node
## The plugin's part for mechanics and modes: their check, its lines in the inspector, and the menu item that writes the
## server's folder.

const Checker := preload("checker.gd")
const ScriptInspector := preload("script_inspector.gd")
const ServerFolderDialog := preload("server_folder_dialog.gd")

const MENU_ITEM: String = "Write Salient Server Folder..."

var _plugin: EditorPlugin
var _checker := Checker.new()
var _inspector := ScriptInspector.new()
var _folder_dialog := ServerFolderDialog.new()


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	_inspector.checker = _checker
	add_child(_checker)


func _ready() -> void:
	_plugin.scene_changed.connect(_checker.check_soon.unbind(1))
	_plugin.scene_saved.connect(_checker.check_soon.bind(true).unbind(1))
	_plugin.resource_saved.connect(_checker.check_soon.bind(true).unbind(1))
	# A script may be saved by another editor.
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_checker.check_soon)
	_checker.check_soon()
	_plugin.add_inspector_plugin(_inspector)
	EditorInterface.get_base_control().add_child(_folder_dialog)
	_plugin.add_tool_menu_item(MENU_ITEM, _folder_dialog.open)


func _exit_tree() -> void:
	_plugin.remove_inspector_plugin(_inspector)
	_plugin.remove_tool_menu_item(MENU_ITEM)
	_folder_dialog.queue_free()
