extends SceneTree
## What [code]salient bake[/code] runs in a headless Godot: [code]-- LEVEL COLLECTION[/code].
## It prints one line that starts with "salient:", followed by "done", "import" or "failed".

var _autoloads: Array[Node] = []


func _initialize() -> void:
	# They belong to the game, and have not entered the tree yet.
	_autoloads = root.get_children()
	for autoload: Node in _autoloads:
		root.remove_child(autoload)
	_run.call_deferred(OS.get_cmdline_user_args()[0], OS.get_cmdline_user_args()[1])


func _finalize() -> void:
	for autoload: Node in _autoloads:
		autoload.free()


func _run(path: String, file: String) -> void:
	const Headless := preload("headless.gd")
	print("salient: begun")
	var loader := Headless.new()
	var level: Node = loader.open(path)
	if level == null:
		print("salient: %s %s" % ["import" if loader.needs_import else "failed", loader.problem])
		quit()
		return
	root.add_child(level)
	await process_frame
	await process_frame
	var error: Error = Headless.Collector.new().save(level, path.get_file().get_basename(), file)
	print("salient: done" if error == OK else "salient: failed cannot write %s: %s" % [file, error_string(error)])
	quit()
