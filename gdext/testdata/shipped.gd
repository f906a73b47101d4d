extends "scenario.gd"
## Runs from a pack that has the server's first map. The second is built in.


func _play() -> void:
	var client: NetClient = new_client()
	client.download_progressed.connect(func(_received: int, _total: int) -> void: expect(false, "no download"))
	await join(client)
	print("on ", client.get_map_name())
	await client.connected_to_server
	print("on ", client.get_map_name())
