extends "scenario.gd"
## The server has one slot and a queue. The Go test runs this three times, and damages the key before the last.


func _play() -> void:
	var client: NetClient = new_client()
	var step: String = OS.get_cmdline_user_args()[0]
	if step == "damage":
		expect(client.get_identity().is_empty(), "no identity from a damaged key")
		client.connect_to_server()
		var reason: String = await client.connection_failed
		expect("damaged" in reason and "1.key.old-1" in reason, "where the key is kept, not: " + reason)
	var shown: String = client.get_identity()
	await join(client)
	expect(client.get_identity() == shown, "the server to know the player as " + shown)
	print(shown)
	if step == "queue":
		await _wait_behind(client)


func _wait_behind(first: NetClient) -> void:
	var impatient: NetClient = new_client()
	impatient.wait_in_queue = false
	impatient.connect_to_server()
	var reason: String = await impatient.connection_failed
	expect("server full" in reason, "a full server, not: " + reason)
	impatient.queue_free()

	var second: NetClient = new_client()
	var places: Array[int] = []
	second.queue_changed.connect(func(place: int, _length: int) -> void: places.append(place))
	second.connect_to_server()
	await until(func() -> bool: return second.queue_place == 1 and second.queue_length == 1)
	expect(second.get_state() == NetClient.State.CONNECTING and "number 1 of 1" in second.get_status(), "the place, not: " + second.get_status())
	var identity: String = first.get_identity()
	expect(second.get_identity() != identity, "two clients to be two players")
	first.queue_free()
	await second.connected_to_server
	expect(places.back() == 0 and second.queue_place == 0, "the end of the wait, not %s" % [places])
	expect(new_client().get_identity() == identity, "the next scene's client to be the first player again")
