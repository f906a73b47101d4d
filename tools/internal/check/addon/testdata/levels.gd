extends SceneTree
## Writes the server's folder of arena.tscn with each named scene as the game's level, and prints why that failed.


func _initialize():
	for level in OS.get_cmdline_user_args():
		var game = load("res://game.tres")
		game.levels.assign(["res://%s.tscn" % level])
		ResourceSaver.save(game)
		var writer = load("res://addons/salient/editor/server_folder.gd")
		print(level, ": ", writer.write("res://arena.tscn", ProjectSettings.globalize_path("res://server")))
	quit()
