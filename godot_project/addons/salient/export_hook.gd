@tool
class_name SalientExportHook
extends ResourceFormatSaver
## Adds Salient's export step to the editor. It has nothing for a game to call.
##
## The step keeps the source of modes out of a game, so it must run even where the plugin was never enabled, as in a
## headless export. Godot creates each named [ResourceFormatSaver] by itself as it opens a project. This one saves nothing.

# An exported game lacks this script.
const _STEP: String = "res://addons/salient/editor/export_step.gd"


func _init() -> void:
	if Engine.is_editor_hint():
		# In a project's first scan, an export follows in the same frame. At any later start, there is no editor yet.
		load(_STEP).call(&"install")
		load(_STEP).call_deferred(&"install")
