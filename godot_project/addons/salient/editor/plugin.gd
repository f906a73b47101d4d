@tool
extends EditorPlugin
## Adds the Bake Map button and its panel, the view of the navigation mesh, the level nodes' gizmos, the check of
## scripts and their templates. Play and exports need none of them.
##
## plugin.cfg is in this folder because the Create Node dialog hides every class under the folder of
## a plugin that is not enabled.

const _BakeButton := preload("bake_button.gd")
const ExportStep := preload("export_step.gd")
const _Gizmos := preload("gizmos.gd")
const _Overlay := preload("overlay.gd")
const _Report := preload("report.gd")

const MENU_ITEM: String = "Bake Salient Map"
const SCRIPT_TOOLS: String = "res://addons/salient/editor/script_tools.gd"

var _button: _BakeButton
var _gizmos: _Gizmos
var _overlay: _Overlay
var _report: _Report


func _enter_tree() -> void:
	_overlay = _Overlay.new()
	_report = _Report.new(_overlay.view)
	_button = _BakeButton.new(_report, _overlay)
	_gizmos = _Gizmos.new()
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _button)
	add_control_to_container(CONTAINER_SPATIAL_EDITOR_MENU, _overlay)
	add_child(_overlay.view)
	add_control_to_bottom_panel(_report, "Salient Map")
	_report.wanted.connect(make_bottom_panel_item_visible.bind(_report))
	_overlay.notice_changed.connect(update_overlays)
	set_force_draw_over_forwarding_enabled()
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
	remove_control_from_container(CONTAINER_SPATIAL_EDITOR_MENU, _overlay)
	remove_control_from_bottom_panel(_report)
	for part: Node in [_button, _report, _overlay.view, _overlay]:
		part.free()


func _forward_3d_force_draw_over_viewport(viewport: Control) -> void:
	_overlay.draw_notice(viewport)
