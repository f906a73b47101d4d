extends SceneTree
## What the [code]salient[/code] command runs in a headless Godot. It removes the autoloads, and runs
## headless.gd.

var _autoloads: Array[Node] = []


func _initialize() -> void:
	# The autoloads belong to the game, and have not entered the tree yet.
	_autoloads = root.get_children()
	for autoload: Node in _autoloads:
		root.remove_child(autoload)
	# These scripts run from outside addons/, so the project's warnings would apply to them.
	ProjectSettings.set_setting("debug/gdscript/warnings/enable", false)
	_run.call_deferred()


func _finalize() -> void:
	for autoload: Node in _autoloads:
		autoload.free()


func _run() -> void:
	await process_frame
	var own: Script = get_script()
	var script: GDScript = load(own.resource_path.get_base_dir().path_join("headless.gd"))
	var headless: Object = script.new()
	print("salient: begun")
	print("salient: ", await headless.call(&"run", self, OS.get_cmdline_user_args()))
	quit()
