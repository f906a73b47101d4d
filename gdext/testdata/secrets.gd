extends "scenario.gd"
## Saves a scene as the editor does, with every secret filled in.


func _play() -> void:
	var client := NetClient.new()
	client.name = "Client"
	client.player_name = "Ann"
	client.password = "sesame"
	client.ticket = "sesame"
	var replay := NetReplay.new()
	replay.password = "sesame"
	replay.watch_password = "sesame"
	client.add_child(replay)
	replay.owner = client
	var scene := PackedScene.new()
	expect(scene.pack(client) == OK and ResourceSaver.save(scene, "res://saved.tscn") == OK, "the scene to be saved")
	client.free()
