extends SceneTree
## Calls test(), and then any test_again(), in each script that res://.programs lists. It reports each script on one
## line, which godot.go reads.


## Collects what one script prints, and its first error.
class Recorder:
	extends Logger

	var printed := PackedByteArray()
	var failure: String = ""
	var printed_before_failure: int = 0

	func _log_message(message: String, to_stderr: bool) -> void:
		if not to_stderr:
			printed.append_array(message.to_utf8_buffer())

	func _log_error(
		function: String,
		_file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if type != ERROR_TYPE_WARNING and function != "push_error":
			var place: String = "line %d" % line if type == ERROR_TYPE_SCRIPT else function
			fail("%s: %s" % [place, code if rationale.is_empty() else rationale])

	func fail(why: String) -> void:
		if failure.is_empty():
			failure = why
			printed_before_failure = printed.size()


func _initialize() -> void:
	for path: String in FileAccess.get_file_as_string("res://.programs").split("\n", false):
		var recorder := Recorder.new()
		OS.add_logger(recorder)
		var compiled: bool = _run("res://" + path, recorder)
		OS.remove_logger(recorder)
		var report: Dictionary = {
			"compiled": compiled,
			"printed": recorder.printed.hex_encode(),
			"failure": recorder.failure.to_utf8_buffer().hex_encode(),
			"printed_before_failure": recorder.printed_before_failure,
		}
		print("\u0001oracle ", JSON.stringify(report))
	quit()


func _run(path: String, recorder: Recorder) -> bool:
	var program: GDScript = load(path)
	if program == null or not program.can_instantiate() or program.is_abstract():
		recorder.fail("it does not compile")
		return false
	var instance: Object = _instantiate(program)
	if instance == null or not instance.has_method("test"):
		recorder.fail("it has no func test()")
		return false
	_call(instance, "test")
	if is_instance_valid(instance) and instance.has_method("test_again"):
		_call(instance, "test_again")
	if is_instance_valid(instance) and instance is not RefCounted:
		instance.free()
	return true


# An error ends the function in which it occurs, so each call that may fail has a function of its own.
func _instantiate(program: GDScript) -> Object:
	return program.new()


func _call(instance: Object, function: String) -> void:
	instance.call(function)
