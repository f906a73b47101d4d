extends "scenario.gd"
## The server takes over 2 s to send its map to one client.


func _play() -> void:
	var first: NetClient = new_client()
	first.connect_to_server()
	await first.download_progressed
	var second: NetClient = new_client()
	second.connect_to_server()
	var place: int = await second.download_queued
	expect(place == 1 and second.get_state() == NetClient.State.DOWNLOADING, "to be next, not number %d" % place)
	expect("number 1 in the queue" in second.get_status(), "the place in: " + second.get_status())
	await second.connected_to_server
	expect(first.get_state() == NetClient.State.CONNECTED, "the first to be in before the second")
