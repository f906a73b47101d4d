@tool
## Enables the plugin in a project that has mechanics or modes, so that each save checks them.

const Scripts := preload("../design/scripts.gd")
const Templates := preload("templates.gd")

const PLUGIN: String = "salient/editor"


static func enable_plugin_if_needed(client_id: int) -> void:
	var client: Node = instance_from_id(client_id)
	if client == null or EditorInterface.is_plugin_enabled(PLUGIN):
		return
	var has_node: bool = client.get_children().any(func(child: Node) -> bool: return child is SalientScript)
	if has_node or Array(Scripts.list()).any(Scripts.is_gameplay):
		EditorInterface.set_plugin_enabled(PLUGIN, true)
		# The node that has just been added was inspected without the plugin.
		var inspected: Object = EditorInterface.get_inspector().get_edited_object()
		if inspected != null:
			inspected.notify_property_list_changed()
		Templates.install()
		print("Salient: enabled its plugin, which checks mechanics and modes on each save.")
