extends Label
## Starts the game, or stays on screen to say how to build the addon.
##
## NetClient does not compile without the library, so a fresh clone opens this
## scene in their place.


func _ready() -> void:
	if ClassDB.class_exists(&"SalientLink"):
		hide()
		get_tree().change_scene_to_file.call_deferred("res://game/game.tscn")
	else:
		print(text)
