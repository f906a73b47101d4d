extends SceneTree
## What the test scripts share. Each overrides _play, and the Go test waits for "done".

## The port of the loopback socket that the Go test holds.
var port: int = OS.get_environment("SALIENT_TEST_PORT").to_int()

var _done: bool = false
## The calls that led to the last wait for a condition, while that lasts.
var _waiting: Array = []


func _initialize() -> void:
	await process_frame
	@warning_ignore("redundant_await")
	await _play()
	_done = true
	print("done")
	quit()


func _finalize() -> void:
	if not _done:
		print("out of frames, waiting for ", _waiting if _waiting else "a signal")


func _play() -> void:
	push_error("a scenario must override _play")


## Returns a client in the tree with every default turned off.
func new_client() -> NetClient:
	var client := NetClient.new()
	for switch: String in [
		"auto_connect", "auto_reconnect", "read_command_line", "controls_enabled", "camera_enabled", "show_placeholders",
		"show_effects", "show_smoke", "show_hud", "show_status", "add_daylight",
	]:
		client.set(switch, false)
	client.map_display = NetClient.MapDisplay.NEVER
	client.server_address = "127.0.0.1"
	client.server_port = port
	root.add_child(client)
	return client


func join(client: NetClient) -> void:
	client.connect_to_server()
	await client.connected_to_server


func join_and_spawn(client: NetClient) -> void:
	await join(client)
	await until(func() -> bool: return client.local_player.alive and client.local_player.on_floor)


## Gives a client the same input in every frame until done.
func hold(client: NetClient, move: Vector2, aim: Vector3, buttons: int, done: Callable) -> void:
	await until(done, client.set_input.bind(move, aim.y, aim.x, buttons))
	client.set_input(Vector2.ZERO, aim.y, aim.x, 0)


## Returns the rotation with which a client's player would hit a place.
func aim_at(client: NetClient, place: Vector3) -> Vector3:
	return Basis.looking_at(place - client.local_player.eye_position).get_euler()


## Waits until one client sees another's player, and returns that. Both must have joined the same match.
func sight(watcher: NetClient, other: NetClient) -> NetPlayer:
	var id: int = other.local_player.id
	await until(func() -> bool: return watcher.get_player(id) != null and watcher.get_player(id).in_view and watcher.get_player(id).alive)
	return watcher.get_player(id)


func entity_of(client: NetClient, variant: String) -> NetEntity:
	for entity: NetEntity in client.get_entities():
		if entity.variant == variant:
			return entity
	return null


## Returns one of a client's default parts, such as its HUD, or null.
func part(client: NetClient, title: String) -> Node:
	return client.get_node_or_null("Parts/" + title)


func key(code: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = code
	event.keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)


func tap(code: Key) -> void:
	key(code, true)
	key(code, false)


func frames(count: int) -> void:
	for i: int in count:
		await process_frame


func pause(seconds: float) -> void:
	await create_timer(seconds).timeout


func until(condition: Callable, meanwhile: Callable = func() -> void: pass) -> void:
	_waiting = get_stack()
	while not condition.call():
		meanwhile.call()
		await process_frame
	_waiting = []


func expect(holds: bool, what: String) -> void:
	if not holds:
		push_error("expected: " + what)
