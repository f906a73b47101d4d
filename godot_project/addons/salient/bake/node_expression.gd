@tool
extends RefCounted
## Finds the nodes that an expression in a node's script refers to, such as [code]$Sky.get_children()[/code].
## It understands the usual ways to name a node, and finds none for any other.

const _Outline := preload("script_outline.gd")
const Scope := preload("scope.gd")

## One link of a chain: a node path, a name, a call or a cast, and perhaps an index.
const STEP: String = r'(?:[$%](?:"[^"]*"|[\w/%]+)|\w+(?:\([^()]*\))?|\([^()]*\))(?:\[[^\]]*\])?'
## Limits the search through variables, which may be defined in terms of each other.
const MAX_DEPTH: int = 8

static var _step := RegEx.create_from_string(r"(*UCP)\G(%s)(?:\.|$)" % STEP)
static var _cast := RegEx.create_from_string(r"(*UCP)\s+as\s+\w+")
static var _definition := RegEx.create_from_string(r"(*UCP)(?:\bvar |^)(\w+)\s*(?::[^=]*)?=(?!=)\s*(.+)")
static var _loop := RegEx.create_from_string(r'(*UCP)^for (\w+)(?:\s*:\s*\w+)? in ((?:"[^"]*"|[^:])+):')

var _level: Node
var _node: Node
var _outline: _Outline
var _exported: Dictionary


## [param exported] has the values of the exported variables of [param node], whose script is [param outline].
func _init(level: Node, node: Node, outline: _Outline, exported: Dictionary) -> void:
	_level = level
	_node = node
	_outline = outline
	_exported = exported


## An empty [param expression] means the node itself. [param line] is the line that it is on.
func find(expression: String, line: _Outline._Line, depth: int = 0) -> Array[Node]:
	expression = _cast.sub(expression, "", true).strip_edges()
	var nodes: Array[Node] = []
	if depth > MAX_DEPTH:
		return nodes
	if expression.begins_with("[") and expression.ends_with("]"):
		for item: String in expression.substr(1, expression.length() - 2).split(",", false):
			nodes.append_array(find(item, line, depth + 1))
		return nodes
	nodes.append(_node)
	var at: int = 0
	while at < expression.length():
		var found: RegExMatch = _step.search(expression, at)
		if found == null:
			return []
		var step: String = found.get_string(1).get_slice("[", 0)
		var index: String = found.get_string(1).trim_prefix(step).lstrip("[").rstrip("]")
		if step.begins_with("("):
			nodes = find(step.substr(1, step.length() - 2), line, depth + 1)
		elif step.is_valid_unicode_identifier() and step not in ["self", "owner"] and nodes == [_node]:
			nodes = _find_variable(step, line, depth + 1)
		else:
			nodes = _follow(nodes, step)
		nodes = _pick(nodes, index)
		at = found.get_end()
	return nodes


func _find_variable(variable: String, line: _Outline._Line, depth: int) -> Array[Node]:
	for i: int in range(line.headers.size() - 1, -1, -1):
		var loop: RegExMatch = _loop.search(line.headers[i])
		if loop != null and loop.get_string(1) == variable:
			return find(loop.get_string(2), line, depth)
	var nodes: Array[Node] = []
	if _is_parameter(variable, line):
		return nodes
	var value: Variant = _exported.get(variable)
	for item: Variant in value if value is Array else [value]:
		if typeof(item) == TYPE_OBJECT and is_instance_valid(item) and item is Node:
			nodes.append(item)
	# A definition in the function itself hides one in the script.
	for function: String in [line.function, "", "_ready", "_enter_tree"]:
		if not nodes.is_empty():
			break
		for other: _Outline._Line in _outline.lines_of([function]):
			var definition: RegExMatch = _definition.search(other.text)
			if definition != null and definition.get_string(1) == variable:
				nodes.append_array(find(definition.get_string(2), other, depth))
				break
	return nodes


static func _is_parameter(variable: String, line: _Outline._Line) -> bool:
	var parameter := RegEx.create_from_string(r"(*UCP)^(?:static )?func \w+\((?:[^)]*,)?\s*%s\b" % variable)
	return parameter.search(line.headers[0]) != null


func _follow(from: Array[Node], step: String) -> Array[Node]:
	var nodes: Array[Node] = []
	for node: Node in from:
		nodes.append_array(_follow_one(node, step).filter(is_instance_valid))
	return nodes


func _follow_one(node: Node, step: String) -> Array:
	if step[0] in "$%":
		return [node.get_node_or_null(step.trim_prefix("$").replace('"', ""))]
	var argument: String = step.get_slice("(", 1).trim_suffix(")").get_slice(",", 0)
	var text: String = str(_exported.get(argument, argument)).lstrip("&^\"'").rstrip("\"'")
	match step.get_slice("(", 0):
		"self", "get_tree":
			return [node]
		"owner":
			return [node.owner]
		"get_parent", "get_parent_node_3d":
			return [node.get_parent()]
		"get_node", "get_node_or_null":
			return [node.get_node_or_null(text)]
		"find_child":
			return [node.find_child(text)] if text else []
		"find_children":
			var type: String = step.get_slice(",", 1).strip_edges().lstrip("\"'").rstrip("\"')") if "," in step else ""
			return node.find_children(text, type, "false" not in step.get_slice(",", 2)) if text else []
		"get_children":
			return node.get_children()
		"get_child":
			return _pick(node.get_children(), argument)
		"get_nodes_in_group":
			return Scope.nodes(_level).filter(func(member: Node) -> bool: return member.is_in_group(text))
	return []


# If the index is not a literal number, it could be any of the nodes.
static func _pick(nodes: Array[Node], index: String) -> Array[Node]:
	if not index.is_valid_int():
		return nodes
	var picked: Array[Node] = []
	if index.to_int() >= -nodes.size() and index.to_int() < nodes.size():
		picked.append(nodes[index.to_int()])
	return picked
