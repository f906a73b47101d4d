extends Label
## Starts the game, or stays on screen to say how to build the addon.
##
## NetClient does not compile without the library, so the main scene is this one, which does not use it.


func _ready() -> void:
	if not ClassDB.class_exists(&"SalientLink"):
		print(text)
		return
	hide()
	var options: Array = Array(OS.get_cmdline_user_args()).map(func(word: String) -> String: return word.get_slice("=", 0))
	var scene: String = "res://game/game.tscn" if "--server" in options or "--lobby" in options else "res://levels/depot.tscn"
	get_tree().change_scene_to_file.call_deferred("res://viewer/viewer.tscn" if "--replay" in options else scene)
