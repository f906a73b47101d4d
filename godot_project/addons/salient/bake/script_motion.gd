@tool
extends RefCounted
## Finds, by reading a script's source, which nodes it moves and which AnimationPlayers it plays.
##
## The editor and [code]salient bake[/code] do not run a game's scripts, so static analysis is all that the
## three ways to bake have in common. Positioning a node while the scene starts is not motion. If the source
## is unclear, the node is taken to stay still, and Play's motion_observer.gd decides.

const _NodeExpression := preload("node_expression.gd")
const NodeFilter := preload("node_filter.gd")
const _Outline := preload("script_outline.gd")

## The properties that set a node's transform, as a pattern.
const PLACEMENT: String = r"(?:(?:global_)?(?:position|rotation_degrees|rotation|transform|basis)|quaternion|scale|progress_ratio|progress|[hv]_offset)"
const MOVING_METHOD: String = r"(?:(?:global_)?(?:rotate|translate)(?:_[xyz]|_object_local)?|global_scale|scale_object_local|look_at(?:_from_position)?)"
## The expression before a property or a method. After a comma or a brace, the name would be a dictionary key
## instead.
const RECEIVER: String = r"(?<![\w.)\]$%/])(?<!var )(?<![{,])(?<![{,] )(?<target>(?:" + _NodeExpression.STEP + r"\.)*?)"
const CALLBACKS: Array[String] = ["_process", "_physics_process", "_input", "_unhandled_input", "_unhandled_key_input"]


## A line that moves or plays [member target], if all of [member conditions] hold.
class _Action:
	var target: String
	## What it sets, or "" if it calls a method.
	var property: String
	var line: _Outline._Line
	var conditions: PackedStringArray


static var _move: RegEx = _pattern(RECEIVER + r"(?:(?<property>%s)(?:\.\w+|\[\w+\])*\s*[-+*/]?=(?!=)|(?:%s|set_%s)\()" % [PLACEMENT, MOVING_METHOD, PLACEMENT])
static var _tween: RegEx = _pattern(r"""tween_property\((?<target>[^,]+),\s*[&^]?["'](?<property>%s)[:"']""" % PLACEMENT)
static var _play: RegEx = _pattern(RECEIVER + r"(?:(?:play\w*|queue)\(|current_animation\s*=(?!=))")
static var _name: RegEx = _pattern(r"(?<![\w.])(?:self\.)?(?<name>\w+)")
static var _assignment: RegEx = _pattern(r"(?<![\w.])(?:self\.)?(?<name>\w+)(?:\.\w+)*\s*[-+*/]?=(?!=)")
static var _factor: RegEx = _pattern(r"(?<![\w.])(?<name>\w+)(?=\s*\*)|(?<=\*|\* )(?<name2>\w+)(?![\w.(])")
static var _callback: RegEx = _pattern(r"\b(?:connect|tween_method|tween_callback)\(")
static var _wait: RegEx = _pattern(r"\bawait\b.*\b(?:timeout|finished)\b")
## A signal or a flag with such a name rebuilds a layout after an edit, which is not motion.
static var _rebuild := RegEx.create_from_string(r"(?i)changed|dirty|rebuild|regenerate|needs?_|(?<![a-z])ready\b|tree_entered")

var outline: _Outline

var _moves: Array[_Action] = []
var _plays: Array[_Action] = []
## The exported variables that no function assigns, so that conditions on them can be evaluated.
var _settings := PackedStringArray()
var _followed: Dictionary[String, bool] = {}


## [param handlers] are the functions that the scene connects to signals.
func _init(script: Script, handlers: PackedStringArray) -> void:
	outline = _Outline.new(script)
	_settings = outline.exports.duplicate()
	for function: String in CALLBACKS + Array(handlers):
		_follow(function, [])
	for function: String in outline.functions:
		if function:
			_read_any_function(function)


static func is_rebuild(signal_or_condition: String) -> bool:
	return _rebuild.search(signal_or_condition) != null


## Whether a property of [constant PLACEMENT] moves this node. Some move only a PathFollow3D, and on any other
## node are a script's own variables.
static func is_placed_by(node: Node, property: String) -> bool:
	return node is PathFollow3D or property not in ["progress", "progress_ratio", "h_offset", "v_offset"]


## [param exported] has the values of the exported variables of [param node], which has this script.
func moved_nodes(level: Node, node: Node, exported: Dictionary) -> Array[Node]:
	return _targets(_moves, level, node, exported)


func played_nodes(level: Node, node: Node, exported: Dictionary) -> Array[Node]:
	return _targets(_plays, level, node, exported)


static func _pattern(text: String) -> RegEx:
	return RegEx.create_from_string("(*UCP)" + _Outline.OUTSIDE_STRINGS + text)


# Analyses a function that runs during the game, and the functions that it calls.
func _follow(function: String, conditions: PackedStringArray) -> void:
	if _followed.has(function):
		return
	_followed[function] = true
	for line: _Outline._Line in outline.lines_of([function]):
		_read_game_line(line, conditions)


func _read_game_line(line: _Outline._Line, outer_conditions: PackedStringArray) -> void:
	if is_rebuild(" ".join(line.conditions)):
		return
	var conditions: PackedStringArray = outer_conditions + line.conditions
	for found: RegExMatch in _move.search_all(line.text):
		if found.get_string("target") or not _is_local(found.get_string("property"), line.function):
			_moves.append(_action(found, line, conditions + _factors(line.text)))
	for found: RegExMatch in _name.search_all(line.text):
		if outline.functions.has(found.get_string("name")) and found.get_string("name") != line.function:
			_follow(found.get_string("name"), conditions)


# Even a function that runs only at the start can cause later motion, by a tween, a callback or an await.
func _read_any_function(function: String) -> void:
	var lines: Array[_Outline._Line] = outline.lines_of([function])
	var awaits: bool = lines.any(func(line: _Outline._Line) -> bool: return line.text.begins_with("await "))
	var has_waited: bool = false
	for line: _Outline._Line in lines:
		for found: RegExMatch in _tween.search_all(line.text):
			_moves.append(_action(found, line, line.conditions))
		for found: RegExMatch in _play.search_all(line.text):
			_plays.append(_action(found, line, line.conditions))
		for found: RegExMatch in _assignment.search_all(line.text):
			var index: int = _settings.find(found.get_string("name"))
			if index >= 0:
				_settings.remove_at(index)
		has_waited = has_waited or _wait.search(line.text) != null
		if has_waited or Array(line.headers).any(_runs_later.bind(awaits)):
			_read_game_line(line, [])


static func _runs_later(header: String, function_awaits: bool) -> bool:
	var found: RegExMatch = _callback.search(header)
	if found != null:
		return not is_rebuild(header.left(found.get_start()))
	return function_awaits and header.begins_with("while ")


func _is_local(variable: String, function: String) -> bool:
	if variable.is_empty():
		return false
	var lines: Array[_Outline._Line] = outline.lines_of([function])
	var declaration := RegEx.create_from_string(r"(?:\b(?:var|for) |^func .*[(,]\s*)%s\b" % variable)
	return lines.any(func(line: _Outline._Line) -> bool: return declaration.search(line.text) != null)


# A speed of zero moves nothing, so each factor of a simple product counts as a condition too.
static func _factors(text: String) -> PackedStringArray:
	var factors := PackedStringArray()
	if "," in text or " + " in text or " - " in text:
		return factors
	for found: RegExMatch in _factor.search_all(text):
		factors.append(found.get_string("name") + found.get_string("name2"))
	return factors


static func _action(found: RegExMatch, line: _Outline._Line, conditions: PackedStringArray) -> _Action:
	var action := _Action.new()
	action.target = found.get_string("target").trim_suffix(".")
	action.property = found.get_string("property")
	action.line = line
	action.conditions = conditions
	return action


func _targets(actions: Array[_Action], level: Node, node: Node, exported: Dictionary) -> Array[Node]:
	var nodes: Array[Node] = []
	if actions.is_empty():
		return nodes
	var known: Dictionary = outline.constants.duplicate()
	for setting: String in _settings:
		known[setting] = exported[setting]
	var expression := _NodeExpression.new(level, node, outline, exported)
	for action: _Action in actions:
		if not Array(action.conditions).any(_is_false.bind(known)):
			nodes.append_array(_chosen(action, expression, known).filter(is_placed_by.bind(action.property)))
	return nodes


# Returns an action's target nodes that pass its conditions. A loop may visit a whole level and move only a
# few nodes.
func _chosen(action: _Action, expression: _NodeExpression, known: Dictionary) -> Array[Node]:
	var nodes: Array[Node] = expression.find(action.target, action.line)
	var subject: RegExMatch = _name.search(action.target)
	if subject == null or not _is_local(subject.get_string("name"), action.line.function):
		return nodes
	var filter := NodeFilter.new(subject.get_string("name"), PLACEMENT)
	var choices: Array = Array(action.line.conditions).filter(filter.is_choice)
	if choices.is_empty():
		return nodes
	var admitted: Array[Node] = expression.find(subject.get_string("name"), action.line)
	admitted = admitted.filter(filter.admits.bind(choices, known))
	return nodes.filter(admitted.has)


# Whether a condition is certainly false. One that uses anything but constants and settings may be true.
static func _is_false(condition: String, known: Dictionary) -> bool:
	condition = condition.replace("Engine.is_editor_hint()", "false")
	for found: RegExMatch in _name.search_all(condition):
		var word: String = found.get_string("name")
		if not known.has(word) and not word.is_valid_int() and word not in ["not", "and", "or", "in", "true", "false"]:
			return false
	var expression := Expression.new()
	if "." in condition and "(" in condition.get_slice(".", 1) or expression.parse(condition, PackedStringArray(known.keys())) != OK:
		return false
	var value: Variant = expression.execute(known.values(), null, false, true)
	return not expression.has_execute_failed() and not value
