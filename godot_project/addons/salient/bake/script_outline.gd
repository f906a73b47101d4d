@tool
extends RefCounted
## The source of a GDScript and of its base scripts, split into functions and lines. Nothing is run.

## Put first in a pattern, this keeps the rest from matching inside a string.
const OUTSIDE_STRINGS: String = r'''(?:"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')(*SKIP)(*FAIL)|'''


class _Line:
	var text: String
	var function: String
	## The header lines of the blocks that enclose it, within its function.
	var headers: PackedStringArray
	## What must all be true for it to run, as GDScript expressions.
	var conditions: PackedStringArray


class _Block:
	var indent: int
	var header: String
	var conditions: PackedStringArray
	## The negated conditions of the latest if and elif lines in this block.
	var otherwise: PackedStringArray


static var _comment := RegEx.create_from_string(OUTSIDE_STRINGS + "#.*")
static var _line_break_in_statement := RegEx.create_from_string(r"\\\n\s*|(?<=[(\[{,])[ \t]*\n\s*|\n\s*(?=[)\]}.])")
static var _function := RegEx.create_from_string(r"(*UCP)^(?:static )?func (\w+)")
static var _branch := RegEx.create_from_string(r"^(if|elif|else)\b\s*((?:\"[^\"]*\"|[^:])*):\s*(.*)")
static var _export := RegEx.create_from_string(r"(*UCP)@export\w*(?:\(.*?\))?\s+var (\w+)")

## Each function's lines, including its header. Those outside any function are under "".
var functions: Dictionary[String, Array] = {"": []}
## The names of the exported variables.
var exports := PackedStringArray()
var constants: Dictionary = {}

var _blocks: Array[_Block] = []


func _init(script: Script) -> void:
	while script != null:
		constants.merge(script.get_script_constant_map())
		_read(script.source_code)
		script = script.get_base_script()


## Returns the lines of some functions, where "" stands for the lines outside any.
func lines_of(names: Array) -> Array[_Line]:
	var lines: Array[_Line] = []
	for function: String in names:
		var own: Array = functions.get(function, [])
		lines.append_array(own)
	return lines


func _read(source: String) -> void:
	source = _comment.sub(source.replace("\r", ""), "", true)
	source = _line_break_in_statement.sub(source, "", true)
	for found: RegExMatch in _export.search_all(source):
		exports.append(found.get_string(1))
	var function: String = ""
	for indented: String in source.split("\n"):
		var text: String = indented.strip_edges()
		if text.is_empty():
			continue
		var indent: int = indented.find(text)
		if indent == 0:
			var found: RegExMatch = _function.search(text)
			function = found.get_string(1) if found != null else ""
		var lines: Array = functions.get_or_add(function, [])
		lines.append(_add_line(function, indent, text))


# Each line opens a block, which the next line closes unless it is indented further.
func _add_line(function: String, indent: int, text: String) -> _Line:
	while not _blocks.is_empty() and _blocks[-1].indent >= indent:
		_blocks.pop_back()
	var line := _Line.new()
	line.text = text
	line.function = function
	var block := _Block.new()
	block.indent = indent
	block.header = text
	if not _blocks.is_empty():
		block.conditions = _conditions_of(text, _blocks[-1])
	# What follows an early return or a continue runs only if that branch was not taken.
	if text in ["return", "continue"] and _blocks.size() > 1:
		_blocks[-2].conditions.append_array(_blocks[-2].otherwise.slice(0, int(_blocks[-1].header.begins_with("if"))))
	_blocks.append(block)
	for outer: _Block in _blocks:
		line.headers.append(outer.header)
		line.conditions.append_array(outer.conditions)
	return line


static func _conditions_of(text: String, outer: _Block) -> PackedStringArray:
	if outer.header.begins_with("match "):
		return ["(%s) in [%s]" % [outer.header.trim_prefix("match ").trim_suffix(":"), text.get_slice(":", 0)]]
	var branch: RegExMatch = _branch.search(text)
	if branch == null or branch.get_string(1) == "if":
		outer.otherwise.clear()
	if branch == null:
		return []
	var conditions: PackedStringArray = outer.otherwise.duplicate()
	var condition: String = branch.get_string(2)
	if condition:
		conditions.append_array(PackedStringArray([condition]) if " or " in condition else condition.split(" and "))
		outer.otherwise.append("not (%s)" % condition)
	if branch.get_string(1) == "if" and branch.get_string(3) in ["return", "continue"]:
		outer.conditions.append(outer.otherwise[0])
	return conditions
