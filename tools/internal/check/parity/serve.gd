extends SceneTree
## Does the parity tool's jobs inside the engine. They are in the project's own folder.


func _initialize() -> void:
	var runner := SalientParity.new()
	var failure: String = runner.serve(ProjectSettings.globalize_path("res://"))
	runner.free()
	if failure:
		printerr(failure)
	quit(1 if failure else 0)
