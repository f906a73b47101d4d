@tool
extends EditorPlugin
## Adds the Bake Map button, the level nodes' gizmos, the check of scripts and their templates. Play and exports need
## none of them.
##
## plugin.cfg is in this folder because the Create Node dialog hides every class under the folder of
## a plugin that is not enabled.

const BakeButton := preload("bake_button.gd")
const ExportStep := preload("export_step.gd")
const Gizmos := preload("gizmos.gd")

const MENU_ITEM: String = "Bake Salient Map"
const SCRIPT_TOOLS: String = "res://addons/salient/editor/script_tools.gd"

var _button: BakeButton
var _gizmos: Gizmos


func _enter_tree() -> void:
	_button = BakeButton.new()
	_gizmos = Gizmos.new()
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	add_tool_menu_item(MENU_ITEM, _button.bake)
	ExportStep.install()
	add_node_3d_gizmo_plugin(_gizmos)
	scene_changed.connect(_button.check.unbind(1))
	scene_saved.connect(_button.check.unbind(1))
	_button.check()
	# These need the library, and the rest must load without it.
	if ClassDB.class_exists(&"SalientLink"):
		var script: GDScript = load(SCRIPT_TOOLS)
		var tools: Node = script.new(self)
		add_child(tools)


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_tool_menu_item(MENU_ITEM)
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	_button.free()
