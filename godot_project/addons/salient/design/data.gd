@tool
## Converts the resources of the rules to and from what JSON can hold.


## Returns a value with lists in place of its vectors and packed arrays.
static func plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value[0], value[1]]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [value[0], value[1], value[2]]
	if typeof(value) >= TYPE_ARRAY:
		var items: Array = type_convert(value, TYPE_ARRAY)
		return items.map(plain)
	return value


## Returns the saved variables of a resource. Each resource in it goes through fresh first.
static func of(resource: Resource, fresh: Callable) -> Dictionary:
	var data: Dictionary = {}
	for variable: String in variables_of(resource):
		var value: Variant = resource.get(variable)
		if _entry_type(value) == null:
			data[variable] = plain(value)
			continue
		var list: Array[Dictionary] = []
		for entry: Resource in value:
			if entry != null:
				var saved: Resource = fresh.call(entry)
				list.append(of(saved, fresh))
		data[variable] = list
	return data


## Sets the variables of a resource that data has, and returns the resource.
static func fill(resource: Resource, data: Dictionary) -> Resource:
	for variable: String in data:
		var old: Variant = resource.get(variable)
		if old is Array:
			var list: Array = old
			var items: Array = data[variable]
			resource.set(variable, entries(_entry_type(old), items) if _entry_type(old) else _typed_like(list, items))
		else:
			resource.set(variable, _point(data[variable]) if old is Vector3 else data[variable])
	return resource


## Returns a typed array with a new resource for each dictionary.
static func entries(type: GDScript, items: Array) -> Array:
	var list := Array([], TYPE_OBJECT, &"Resource", type)
	for item: Dictionary in items:
		var entry: Resource = type.new()
		list.append(fill(entry, item))
	return list


static func variables_of(resource: Resource) -> PackedStringArray:
	var wanted: int = PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
	var variables := PackedStringArray()
	for property: Dictionary in resource.get_property_list():
		if property["usage"] & wanted == wanted:
			variables.append(str(property["name"]))
	return variables


static func _entry_type(value: Variant) -> GDScript:
	if value is not Array:
		return null
	var list: Array = value
	return list.get_typed_script()


static func _typed_like(list: Array, items: Array) -> Array:
	var type: int = list.get_typed_builtin()
	return Array(items.map(_point) if type == TYPE_VECTOR3 else items, type, &"", null)


static func _point(value: Variant) -> Vector3:
	var parts: Array = value
	var numbers := PackedFloat64Array(parts)
	return Vector3(numbers[0], numbers[1], numbers[2])
