extends Node
## An autoload that prints the player's health in each match, and connects again whenever res://reconnect appears.


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	var client = get_tree().current_scene.get_node("NetClient")
	client.connection_failed.connect(func(reason): print("failed ", reason))
	var reported = false
	while true:
		await get_tree().process_frame
		if client.local_player.alive and not reported:
			reported = true
			print("health ", client.local_player.health)
		if FileAccess.file_exists("res://reconnect"):
			DirAccess.remove_absolute("res://reconnect")
			reported = false
			client.disconnect_from_server()
			client.connect_to_server()
