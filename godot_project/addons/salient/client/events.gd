## Turns a frame's events into a NetClient's signals. gdext/events.go describes them.

const Session := preload("session.gd")


## Stops as soon as a handler ends the session with that number.
static func emit_all(client: NetClient, events: Array, number: int) -> void:
	var session: Session = client._net_session
	for event: Array in events:
		if session.number != number:
			return
		var emission: Array = _apply(client, event)
		if session.number == number:
			client.emit_signal.callv(emission)
		if event[0] == "player_left":
			var id: int = event[1]
			client._players.remove(id)


## Does what must come before an event's signal, and returns that signal's name and arguments.
static func _apply(client: NetClient, event: Array) -> Array:
	match event[0]:
		"shot_fired":
			var shooter: NetPlayer = client._players.by_id.get(event[1])
			if shooter:
				shooter.fired.emit(event[2], event[3])
		"player_killed":
			var victim: NetPlayer = client._players.by_id.get(event[2])
			if victim:
				victim.died.emit(event[1])
		"spawned", "teleported":
			var yaw: float = event[1]
			client.look = Vector2(0.0, yaw)
			if event[0] == "spawned":
				client._slot = 0
		"message_received":
			var message_name: String = event[1]
			var data: PackedByteArray = event[2]
			if message_name.begins_with(NetMatch._PREFIX):
				client.match_state._read(message_name, data)
				return ["match_changed"]
		"download_queued":
			client._net_session.show_queue.callv(event.slice(1))
		"download_progressed":
			client._net_session.show_download.callv(event.slice(1))
		"connected_to_server":
			client._net_session.enter_match()
		"map_changing":
			client._net_session.await_next_map()
		"ended":
			client._net_session.end.callv(event.slice(1))
	return event
