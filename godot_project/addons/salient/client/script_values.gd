@tool
## Turns the values that a match has into those that a script declares.

const HANDLES: Dictionary[StringName, String] = {
	&"SalientPlayer": "../scripting/salient_player.gd", &"SalientEntity": "../scripting/salient_entity.gd",
}
const FOLDER: String = "res://addons/salient/client"


## Sets a variable, which is as get_property_list describes it, unless it has that value already.
static func assign(node: Node, property: Dictionary, value: Variant) -> void:
	var variable: StringName = property["name"]
	var old: Variant = node.get(variable)
	if property["type"] == TYPE_OBJECT:
		if _id_of(old) != value:
			node.set(variable, as_declared(value, property))
	elif old is Array and value is Array:
		_assign_array(node, variable, value)
	elif old is Dictionary and value is Dictionary:
		var table: Dictionary = old
		var entries: Dictionary = value
		table = table.duplicate()
		table.assign(entries)
		node.set(variable, table)
	elif typeof(old) != typeof(value) or old != value:
		node.set(variable, as_declared(value, property))


## Returns a value as the type of a variable or a parameter. A player or an entity has only its id.
static func as_declared(value: Variant, property: Dictionary) -> Variant:
	var type: int = property["type"]
	if type == TYPE_OBJECT:
		var type_name: StringName = property["class_name"]
		return _handle(type_name, value)
	if value is Array and type in [TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3I]:
		var parts: Array = value
		var numbers := PackedFloat64Array(parts + [0.0, 0.0, 0.0])
		value = Vector3(numbers[0], numbers[1], numbers[2])
	return value if type == TYPE_NIL else type_convert(value, type)


static func _assign_array(node: Node, variable: StringName, value: Variant) -> void:
	var old: Array = node.get(variable)
	var items: Array = value
	var element: Script = old.get_typed_script()
	if items == (old.map(_id_of) if element != null else old):
		return
	if element != null:
		items = items.map(func(id: Variant) -> Object: return _handle(element.get_global_name(), id))
	var typed: Array = old.duplicate()
	typed.assign(items)
	node.set(variable, typed)


static func _id_of(handle: Variant) -> Variant:
	var object: Object = handle
	return object.get(&"id") if object != null else 0


static func _handle(type_name: StringName, id: Variant) -> Object:
	if id is not int or id == 0 or not HANDLES.has(type_name):
		return null
	var script: GDScript = load(FOLDER.path_join(HANDLES[type_name]).simplify_path())
	var handle: Object = script.new()
	handle.set(&"id", id)
	return handle
