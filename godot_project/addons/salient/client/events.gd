## Turns a frame's events into a NetClient's signals. gdext/events.go describes them.

const ModeState := preload("mode_state.gd")
const Reports := preload("reports.gd")
const _Session := preload("session.gd")


## Stops as soon as a handler ends the session with that number.
static func emit_all(client: NetClient, events: Array, number: int) -> void:
	var session: _Session = client._net_session
	for event: Array in events:
		if session.number != number:
			return
		var emission: Array = _apply(client, event)
		if session.number == number and not emission.is_empty():
			client.emit_signal.callv(emission)
		if event[0] == "player_left":
			var id: int = event[1]
			client._players.remove(id)


## Does what must come before an event's signal, and returns that signal's name and arguments, if it has one.
static func _apply(client: NetClient, event: Array) -> Array:
	match event[0]:
		"shot_fired":
			var shooter_id: int = event[1]
			var shooter: NetPlayer = client._players.find_drawn(shooter_id)
			if shooter:
				shooter.fired.emit(event[2], event[3])
		"kill_cam":
			client.kill_cam._announce()
			return []
		"player_cue":
			client.cues._emit_player_cue(client, event)
			return []
		"round_fired":
			client.cues._emit_round(event)
			return []
		"distant_gunfire", "distant_explosion":
			client.cues.emit_signal.callv(event)
			return []
		"impact":
			client.cues._emit_impact(client, event)
			return []
		"player_hit", "entity_hit":
			return _take_damage(client, event)
		"player_killed":
			var emission: Array = _take_damage(client, event)
			var victim: NetPlayer = client._players.by_id.get(event[2])
			if victim:
				victim.died.emit(event[1])
			return emission
		"game_event":
			_emit_game_event(client, event)
			return []
		"hook_failed":
			push_error("NetClient: %s" % event[1])
			return []
		"script_failed":
			# A local server reports the same error.
			if not client._net_session.is_local():
				Reports.show({"level": "error", "file": "res://%s" % event[1], "line": event[2], "text": event[3]})
			return []
		"spawned", "teleported":
			var yaw: float = event[1]
			client.look = Vector2(0.0, yaw)
			if event[0] == "spawned":
				client._slot = 0
		"message_received":
			var message_name: String = event[1]
			var data: PackedByteArray = event[2]
			if message_name == NetMatch._REFUSED:
				return ["request_refused"] + NetMatch._read_refusal(data)
			if message_name == NetModeration._VOTE or message_name == NetModeration._NOTICE:
				client.moderation._read(message_name, data)
				return []
			if message_name == ModeState.SIGNAL_MESSAGE:
				_emit_mode_signal(client, ModeState.parse(data))
				return []
			if message_name.begins_with(ModeState.SHOWN_PREFIX):
				client._net_game.mode.receive(message_name, data)
				client._net_game.nodes.update()
				return ["match_changed"]
			if message_name.begins_with(NetMatch._PREFIX):
				client.match_state._read(message_name, data)
				return ["match_changed"]
		"queue_changed":
			client._net_session.show_place.callv(event.slice(1))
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


## Moves the last four values of a hit or a kill to last_damage, and returns the rest.
static func _take_damage(client: NetClient, event: Array) -> Array:
	var damage := NetDamage.new()
	damage.cause = event[-4]
	damage.weapon = event[-3]
	damage.zone = event[-2]
	damage.distance = event[-1]
	client.last_damage = damage
	return event.slice(0, -4)


## Emits an event on its player or entity, then on its script's nodes, and then on the client.
static func _emit_game_event(client: NetClient, values: Array) -> void:
	var index: int = values[1]
	var arguments: PackedByteArray = values[2]
	var event := NetEvent.new()
	event.event_name = client.declaration._events[index]
	event.source_id = values[3]
	event.player_id = values[4]
	event.team = values[5]
	event.position = values[6]
	event.effect = values[7]
	client.last_event = event
	var number: int = client._net_session.number
	var source: Node = client._players.by_id.get(event.source_id)
	if source == null:
		source = client._entities.find_recent(event.source_id)
	if source != null:
		client._net_game.emit_event(source, index, [], arguments)
	if client._net_session.number == number:
		client._net_game.nodes.emit(event.event_name, source, client._net_game.read_arguments.bind(index, arguments))
	if client._net_session.number == number:
		client._net_game.emit_event(client, index, [event.source_id], arguments)


## Emits a mode's signal on its nodes, and then on the client.
static func _emit_mode_signal(client: NetClient, message: Dictionary) -> void:
	if message.get("value") is not Array or client._net_game.mode.is_muted:
		return
	var arguments: Array = message["value"]
	var number: int = client._net_session.number
	client.last_event = NetEvent.new()
	client.last_event.event_name = message["name"]
	var signal_name: String = client._net_game.SIGNAL_PREFIX + client.last_event.event_name
	client._net_game.nodes.emit(client.last_event.event_name, null, arguments.duplicate)
	if client._net_session.number == number and client.has_user_signal(signal_name):
		client.emit_signal.callv([signal_name, 0] + arguments)
