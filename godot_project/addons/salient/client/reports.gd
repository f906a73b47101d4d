@tool
## Shows what a mechanic or a mode prints, and its errors, in the editor's Output and Debugger.


## Takes a report as the salient command writes it: level, file, line and text.
static func show(report: Dictionary) -> void:
	if report["level"] == "print":
		print(describe(report))
		return
	var link := SalientLink.new()
	var file: String = report.get("file", "")
	var line: int = report.get("line", 0)
	var text: String = report["text"]
	var is_warning: bool = report["level"] == "warning"
	# Unlike push_error, this names the script's own place, so that a click on the error opens it.
	var log_it: Callable = link.log_at.bind(file if file else "Salient", line, text, is_warning)
	if Engine.is_editor_hint():
		log_it.call()
		link.free()
		return
	# With a script on the stack, the Debugger would name that one.
	log_it.call_deferred()
	link.queue_free()
	# A running game's errors go only to the Debugger.
	if EngineDebugger.is_active():
		printerr(describe(report))


## Returns a report as one line: res://FILE:LINE: text.
static func describe(report: Dictionary) -> String:
	var file: String = report.get("file", "")
	var line: int = report.get("line", 0)
	if line > 0:
		return "%s:%d: %s" % [file, line, report["text"]]
	return "%s: %s" % [file, report["text"]] if file else report["text"]
