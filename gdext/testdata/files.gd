extends "scenario.gd"
## The server's manifest lists res://art/, and it offers the content of res://blob.bin.


func _play() -> void:
	var client: NetClient = new_client()
	await join(client)
	expect(Array(client.get_blob_names()) == ["next map"], "the offer")
	expect(client.fetch_blob("other") == ERR_INVALID_PARAMETER, "no such blob")
	var progress: Array[bool] = []
	client.blob_progressed.connect(func(_name: String, received: int, total: int) -> void: progress.append(received == total))
	for time: int in 2:
		expect(client.fetch_blob("next map") == OK, "the fetch to start")
		var fetched: Array = await client.blob_fetched
		expect(fetched == ["next map", FileAccess.get_file_as_bytes("res://blob.bin")] and progress[-1], "the whole blob")

	FileAccess.open("res://art/7.txt", FileAccess.WRITE).store_string("edited")
	client.connect_to_server()
	var reason: String = await client.connection_failed
	expect("art/7.txt" in reason, "the edited file to be named, not: " + reason)
