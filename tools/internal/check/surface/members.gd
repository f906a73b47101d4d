extends SceneTree
## Prints each public member of each class that the addon names. Members of a private base script
## count as the class's own.


func _initialize() -> void:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		var path: String = entry["path"]
		if path.begins_with("res://addons/salient/"):
			var script: GDScript = load(path)
			_list(script)
	quit()


func _list(script: GDScript) -> void:
	var name: String = script.get_global_name()
	print("member %s: extends %s" % [name, script.get_instance_base_type()])
	# A scene refers to a node's script by its path and its id.
	var id: int = ResourceLoader.get_resource_uid(script.resource_path)
	print("member %s: at %s, %s" % [name, script.resource_path, ResourceUID.id_to_text(id)])
	var instance: Object = script.new()
	for property: Dictionary in script.get_script_property_list():
		var usage: int = property["usage"]
		if usage & PROPERTY_USAGE_SCRIPT_VARIABLE and _is_public(property):
			var key: String = property["name"]
			print("member %s.%s: var %s" % [name, key, _type(property)])
			# A scene does not store a value that equals the default.
			if usage & PROPERTY_USAGE_STORAGE:
				print("member %s.%s: exported, default %s" % [name, key, var_to_str(instance.get(key)).replace("\n", "")])
	if instance is not RefCounted:
		instance.free()
	for event: Dictionary in script.get_script_signal_list().filter(_is_public):
		print("member %s.%s: signal(%s)" % [name, event["name"], ", ".join(_types(event))])
	for method: Dictionary in script.get_script_method_list().filter(_is_public):
		_list_method(name, method)
	var base: GDScript = script
	while base != null:
		if base != script and base.get_global_name() != &"":
			print("member %s: extends %s" % [name, base.get_global_name()])
		_list_constants(name, base.get_script_constant_map())
		base = base.get_base_script()


## One line for each number of arguments, so that a further optional one only adds a line.
func _list_method(name: String, method: Dictionary) -> void:
	var types: PackedStringArray = _types(method)
	var optional: Array = method["default_args"]
	var result: Dictionary = method["return"]
	var flags: int = method["flags"]
	var kind: String = "static func" if flags & METHOD_FLAG_STATIC else "func"
	for count: int in range(types.size() - optional.size(), types.size() + 1):
		print("member %s.%s: %s(%s) -> %s" % [name, method["name"], kind, ", ".join(types.slice(0, count)), _type(result)])


func _list_constants(name: String, constants: Dictionary) -> void:
	for key: String in constants:
		if key.begins_with("_"):
			continue
		var value: Variant = constants[key]
		if value is Dictionary:
			var items: Dictionary = value
			for item: Variant in items:
				print("member %s.%s.%s: %s" % [name, key, item, items[item]])
		else:
			print("member %s.%s: const %s" % [name, key, type_string(typeof(value))])


func _is_public(member: Dictionary) -> bool:
	var name: String = member["name"]
	return not name.begins_with("_") and not name.begins_with("@")


func _types(callable: Dictionary) -> PackedStringArray:
	var arguments: Array = callable["args"]
	return PackedStringArray(arguments.map(_type))


func _type(value: Dictionary) -> String:
	var type: int = value["type"]
	var usage: int = value["usage"]
	var named: String = value["class_name"]
	var hint: int = value["hint"]
	if named != "":
		return named
	if type == TYPE_NIL:
		return "Variant" if usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if hint == PROPERTY_HINT_ARRAY_TYPE or hint == PROPERTY_HINT_DICTIONARY_TYPE:
		return "%s[%s]" % [type_string(type), value["hint_string"]]
	return type_string(type)
