@tool
## Asks the addon's salient command to do something with a game's design, and waits for it.

const Command := preload("../bake/command.gd")
const Reports := preload("../client/reports.gd")


## Runs [code]salient design VERB[/code]. The reply always has "reports", and "error" if any of them is one.
static func run(verb: String, request: Dictionary) -> Dictionary:
	var file: String = Command.project_folder().path_join("%d.json" % OS.get_process_id())
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	var problem: String = _write(file, JSON.stringify(request, "", false, true))
	if problem.is_empty():
		problem = Command.new().run(["design", verb, file])
	var reply: Dictionary = {"reports": [{"level": "error", "text": problem}]}
	if problem.is_empty():
		reply = JSON.parse_string(FileAccess.get_file_as_string(file))
	DirAccess.remove_absolute(file)
	var errors := PackedStringArray()
	for report: Dictionary in reply.get_or_add("reports", []):
		if report["level"] == "error":
			errors.append(Reports.describe(report))
	if not errors.is_empty():
		reply["error"] = "\n".join(errors)
	return reply


static func _write(path: String, text: String) -> String:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	return "" if file != null and file.store_string(text) else "cannot write %s" % path
