@tool
## Asks the addon's salient command to do something with a game's design: [code]salient design VERB[/code].

const _Command := preload("../bake/command.gd")
const _Request := preload("request.gd")
const Reports := preload("../client/reports.gd")

## Once [method step] has returned true, it always has "reports", and "error" if any of them is one.
var reply: Dictionary = {}

var _file: String = _Command.project_folder().path_join("%d-%d.json" % [OS.get_process_id(), Time.get_ticks_usec()])
var _command := _Command.new()
var _problem: String


## Waits for the [member reply], and returns it.
static func run(verb: String, request: Dictionary) -> Dictionary:
	var running := _Request.new(verb, request)
	while not running.step():
		OS.delay_msec(2)
	return running.reply


func _init(verb: String, request: Dictionary) -> void:
	DirAccess.make_dir_recursive_absolute(_file.get_base_dir())
	_problem = _write(_file, JSON.stringify(request, "", false, true))
	if _problem.is_empty():
		_problem = _command.begin(["design", verb, _file])


## Returns whether the command has ended. Call it no more after that.
func step() -> bool:
	if _problem.is_empty():
		if not _command.has_ended():
			return false
		_problem = _command.failure()
	reply = {"reports": [{"level": "error", "text": _problem}]}
	if _problem.is_empty():
		reply = JSON.parse_string(FileAccess.get_file_as_string(_file))
	DirAccess.remove_absolute(_file)
	var errors := PackedStringArray()
	for report: Dictionary in reply.get_or_add("reports", []):
		if report["level"] == "error":
			errors.append(Reports.describe(report))
	if not errors.is_empty():
		reply["error"] = "\n".join(errors)
	return true


static func _write(path: String, text: String) -> String:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	return "" if file != null and file.store_string(text) else "cannot write %s" % path
