@tool
extends RefCounted
## Evaluates a script's conditions on a node variable, as in a loop over all children that moves only those
## named like clouds.

var _variable: String
var _mention: RegEx
var _class_test: RegEx
var _group_test: RegEx
var _name: RegEx
var _state: RegEx


## [param placement] is a pattern for the properties that set a node's transform.
func _init(variable: String, placement: String) -> void:
	_variable = variable
	var subject: String = r"(*UCP)(?<![\w.$%/])" + variable + r"\b"
	_mention = RegEx.create_from_string(subject)
	_class_test = RegEx.create_from_string(subject + r" is (not )?(\w+)")
	_group_test = RegEx.create_from_string(subject + r"""\.is_in_group\(&?["']([^"']*)["']\)""")
	_name = RegEx.create_from_string(subject + r"\.name\b")
	_state = RegEx.create_from_string(subject + r"\.%s\b" % placement)


## Whether [param condition] selects among nodes. A null check, or a test of a node's transform, could hold
## for any node and so does not.
func is_choice(condition: String) -> bool:
	if condition in [_variable, "is_instance_valid(%s)" % _variable, "%s != null" % _variable]:
		return false
	return _mention.search(_state.sub(condition, "", true)) != null


## Whether [param node] passes all of [param choices]. A condition that cannot be evaluated fails.
func admits(node: Node, choices: Array, known: Dictionary) -> bool:
	for choice: String in choices:
		var expression := Expression.new()
		if expression.parse(_with_answers(choice, node), PackedStringArray(known.keys())) != OK:
			return false
		var value: Variant = expression.execute(known.values(), null, false, true)
		if expression.has_execute_failed() or not value:
			return false
	return true


# Replaces the tests of a node's class, group and name with their values. A test for a script's class is left,
# as the command bakes without the game's scripts.
func _with_answers(choice: String, node: Node) -> String:
	var tests: Array[RegExMatch] = _class_test.search_all(choice)
	tests.reverse()
	for found: RegExMatch in tests:
		if ClassDB.class_exists(found.get_string(2)):
			choice = _replaced(choice, found, str(node.is_class(found.get_string(2)) == found.get_string(1).is_empty()))
	tests = _group_test.search_all(choice)
	tests.reverse()
	for found: RegExMatch in tests:
		choice = _replaced(choice, found, str(node.is_in_group(found.get_string(1))))
	tests = _name.search_all(choice)
	tests.reverse()
	for found: RegExMatch in tests:
		choice = _replaced(choice, found, var_to_str(String(node.name)))
	return choice


static func _replaced(text: String, found: RegExMatch, by: String) -> String:
	return text.left(found.get_start()) + by + text.substr(found.get_end())
