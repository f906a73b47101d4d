extends Node
## Prints Godot's version. Then, for each line of standard input, calls the function of workload.gd with that name and
## prints its result. An empty line ends it.

const Workload: GDScript = preload("res://workload.gd")


func _ready() -> void:
	var workload: Object = Workload.new()
	print("%s, %s build" % [Engine.get_version_info()["string"], "debug" if OS.is_debug_build() else "release"])
	var function: String = OS.read_string_from_stdin().strip_edges()
	while not function.is_empty():
		print(workload.call(function))
		function = OS.read_string_from_stdin().strip_edges()
	get_tree().quit()
