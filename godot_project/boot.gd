extends Label
## Starts the game, or stays on screen to say how to build the addon.
##
## NetClient does not compile without the library, so a fresh clone opens this
## scene in their place.


func _ready() -> void:
	if not ClassDB.class_exists(&"SalientLink"):
		print(text)
		return
	hide()
	var joins: bool = Array(OS.get_cmdline_user_args()).any(func(word: String) -> bool: return word.get_slice("=", 0) == "--server")
	get_tree().change_scene_to_file.call_deferred("res://game/game.tscn" if joins else "res://levels/depot.tscn")
