extends Node
## An autoload that prints the player's health in each match, and connects again whenever res://reconnect appears.
## res://grow before it widens the floor, as the editor does to a running game, and res://bot asks for one.

var reported = false


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	var client = get_tree().current_scene.get_node("NetClient")
	client.connection_failed.connect(func(reason): print("failed ", reason))
	client.map_changing.connect(func(): reported = false)
	while true:
		await get_tree().process_frame
		if client.local_player.alive and not reported:
			reported = true
			print("health ", client.local_player.health)
		if FileAccess.file_exists("res://reconnect"):
			DirAccess.remove_absolute("res://reconnect")
			if FileAccess.file_exists("res://grow"):
				get_tree().current_scene.get_node("Floor").size.x = 50
			client.bots = int(FileAccess.file_exists("res://bot"))
			reported = false
			client.disconnect_from_server()
			client.connect_to_server()
