@tool
## Makes the script that stands for a mode in an exported game. It has no functions and no comments: only the signals,
## the exported variables, and the variables and constants that the game's other scripts name.

const Scripts := preload("../design/scripts.gd")

## Each word of the scripts that stay in the game.
var _words: Dictionary[String, bool] = {}


## left_out are the scripts that the game will not have.
func _init(left_out := PackedStringArray()) -> void:
	var word := RegEx.create_from_string(r"(*UCP)[.\"'](\w+)")
	for path: String in Scripts.list():
		if Scripts.base_of(path) != "SalientMode" and path not in left_out:
			for found: RegExMatch in word.search_all(FileAccess.get_file_as_string(path)):
				_words[found.get_string(1)] = true


func source_of(path: String) -> String:
	var script: Script = load(path)
	var base: Script = script.get_base_script() if script != null else null
	if base == null: # Godot cannot load it.
		return "extends SalientMode\n"
	var lines := PackedStringArray(["extends \"%s\"" % base.resource_path])
	if script.get_global_name():
		lines.insert(0, "class_name %s" % script.get_global_name())
	for declared: Dictionary in script.get_script_signal_list():
		var signal_name: StringName = declared["name"]
		var parameters: Array = declared["args"]
		if not base.has_script_signal(signal_name):
			lines.append("signal %s(%s)" % [signal_name, ", ".join(PackedStringArray(parameters.map(_declare)))])
	var constants: Dictionary = script.get_script_constant_map()
	for constant: String in constants:
		if _words.has(constant) and constants[constant] is not Object:
			lines.append(_declare_constant(constant, constants[constant], script.source_code))
	var shown: Array = type_convert(constants.get(&"SHOWN", []), TYPE_ARRAY)
	var inherited: Array = base.get_script_property_list().map(func(property: Dictionary) -> String: return property["name"])
	for property: Dictionary in script.get_script_property_list():
		var variable: StringName = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE == 0 or String(variable) in inherited:
			continue
		if property["usage"] & PROPERTY_USAGE_STORAGE != 0:
			lines.append("@export var %s%s" % [_declare(property), _initializer(script.get_property_default_value(variable))])
		elif variable in shown:
			lines.append("var %s%s" % [_declare(property), _initializer(script.get_property_default_value(variable))])
		elif _words.has(variable):
			lines.append("var %s" % _declare(property))
	return "\n".join(lines) + "\n"


static func _declare_constant(constant: String, value: Variant, source: String) -> String:
	if value is not Dictionary or RegEx.create_from_string(r"(?m)^enum\s+%s\b" % constant).search(source) == null:
		return "const %s = %s" % [constant, _literal(value)]
	var members: Dictionary = value
	var assignments: Array = members.keys().map(func(key: String) -> String: return "%s = %d" % [key, members[key]])
	return "enum %s { %s }" % [constant, ", ".join(PackedStringArray(assignments))]


# An enum becomes an int, and a class of the mode's own has no type.
static func _declare(property: Dictionary) -> String:
	var type: int = property["type"]
	var type_name: String = type_string(type)
	var hint: String = property["hint_string"]
	if type == TYPE_NIL or type == TYPE_OBJECT:
		type_name = property["class_name"] if property["class_name"] in [&"SalientPlayer", &"SalientEntity"] else "Variant"
	elif type in [TYPE_ARRAY, TYPE_DICTIONARY] and hint:
		var parts: Array = Array(hint.split(";")).map(_element_type)
		type_name += "[%s]" % ", ".join(PackedStringArray(parts))
	return "%s: %s" % [property["name"], type_name]


# An exported array's hint starts with the number of its type.
static func _element_type(hint: String) -> String:
	var number: String = hint.get_slice(":", 0).get_slice("/", 0)
	if number.is_valid_int():
		return type_string(number.to_int()) if number.to_int() not in [TYPE_NIL, TYPE_OBJECT] else "Variant"
	var known: Array = range(TYPE_MAX).map(type_string) + ["SalientPlayer", "SalientEntity"]
	return hint if hint in known else "int" if "." in hint else "Variant"


static func _initializer(value: Variant) -> String:
	return " = " + _literal(value) if value != null and value is not Object else ""


# var_to_str writes collections in a form that GDScript does not read.
static func _literal(value: Variant) -> String:
	if value is Dictionary:
		var table: Dictionary = value
		var pairs: Array = table.keys().map(func(key: Variant) -> String: return "%s: %s" % [_literal(key), _literal(table[key])])
		return "{%s}" % ", ".join(PackedStringArray(pairs))
	if typeof(value) >= TYPE_ARRAY:
		var items: Array = type_convert(value, TYPE_ARRAY)
		return "[%s]" % ", ".join(PackedStringArray(items.map(_literal)))
	if value is float:
		var number: float = value
		return var_to_str(number) if is_finite(number) else str(number).to_upper()
	return var_to_str(value).replace("\n", "\\n")
