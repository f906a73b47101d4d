extends SceneTree
## Prints what stands for res://rich.gd in an export. As a script of the game, it names mode.Stage and mode.TITLE.


func _initialize():
	var stub = GDScript.new()
	stub.source_code = load("res://addons/salient/editor/mode_stub.gd").new().source_of("res://rich.gd")
	print(stub.source_code, "it loads: ", stub.reload() == OK)
	quit()
