@tool
extends Resource
## The base of [SalientRules], which converts it to and from a rules file.

const _Data := preload("../design/data.gd")

## Replaces these rules with those of a TOML file.
@warning_ignore("unused_private_class_variable")
@export_tool_button("Import TOML...", "Load") var _import: Callable:
	get:
		return _choose_file.bind(false)
## Writes these rules to a TOML file, for [code]salient-server --rules[/code].
@warning_ignore("unused_private_class_variable")
@export_tool_button("Export TOML...", "Save") var _export: Callable:
	get:
		return _choose_file.bind(true)


## Replaces these rules with those of a rules file. Returns why that failed, or "". An exported game cannot do this.
func load_toml(path: String) -> String:
	var reply: Dictionary = _request("import-rules", {"file": ProjectSettings.globalize_path(path)})
	if reply.has("error"):
		return reply["error"]
	var data: Dictionary = reply["rules"]
	_Data.fill(self, data)
	emit_changed()
	return ""


## Writes a rules file with every key. Returns why that failed, or "". An exported game cannot do this.
func save_toml(path: String) -> String:
	var data: Dictionary = _Data.of(self, func(entry: Resource) -> Resource: return entry)
	return _request("export-rules", {"file": ProjectSettings.globalize_path(path), "rules": data}).get("error", "")


# Godot knows no default of a list that is made in code, and would revert it to nothing.
func _property_can_revert(property: StringName) -> bool:
	return get(property) is Array


func _property_get_revert(property: StringName) -> Variant:
	if get(property) is not Array:
		return null
	var script: GDScript = get_script()
	var defaults: Resource = script.new()
	return defaults.get(property)


# These two scripts are loaded only when needed, as no running game uses them.
static func _request(verb: String, request: Dictionary) -> Dictionary:
	return load("res://addons/salient/design/request.gd").call(&"run", verb, request)


func _choose_file(to_save: bool) -> void:
	load("res://addons/salient/editor/rules_dialog.gd").call(&"open", self, to_save)
