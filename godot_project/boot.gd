extends Label
## Starts the game, or stays on screen to say how to build the addon.
##
## The game's scripts name NetClient and do not compile without it, so a fresh clone opens this
## scene in their place.


func _ready() -> void:
	if ClassDB.class_exists(&"NetClient"):
		hide()
		get_tree().change_scene_to_file.call_deferred("res://game/game.tscn")
	else:
		print(text)
