@tool
extends EditorInspectorPlugin
## Shows a script's mistakes at the top of its node's inspector. Godot asks only a tool script for a node's own warnings.

const _Checker := preload("checker.gd")
const Reports := preload("../client/reports.gd")
const Scripts := preload("../design/scripts.gd")
const Templates := preload("templates.gd")

var checker: _Checker


func _can_handle(object: Object) -> bool:
	var script: Script = object.get_script()
	return object is Node and script != null and Scripts.is_gameplay(script.resource_path)


func _parse_begin(object: Object) -> void:
	# A project with no such node has no use for them.
	Templates.install()
	var script: Script = object.get_script()
	var label := Label.new()
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.add_theme_color_override(&"font_color", EditorInterface.get_editor_theme().get_color(&"warning_color", &"Editor"))
	add_custom_control(label)
	_show(label, script.resource_path)
	var refresh: Callable = func() -> void: _show(label, script.resource_path)
	checker.checked.connect(refresh)
	label.tree_exited.connect(checker.checked.disconnect.bind(refresh), CONNECT_ONE_SHOT)


func _show(label: Label, path: String) -> void:
	var own: Array = checker.reports.filter(func(report: Dictionary) -> bool: return report.get("file") == path)
	label.text = "\n".join(PackedStringArray(own.map(Reports.describe)))
	if Scripts.is_engine(path):
		label.text = "To give this node a script of your own, right-click it in the Scene dock, and choose Extend Script."
	label.visible = not label.text.is_empty()
