extends SceneTree
## What the test scripts share. Each overrides _play, and the Go test waits for "done".

## The port of the loopback socket that the Go test holds.
var port: int = OS.get_environment("SALIENT_TEST_PORT").to_int()


func _initialize() -> void:
	await process_frame
	@warning_ignore("redundant_await")
	await _play()
	print("done")
	quit()


func _play() -> void:
	push_error("a scenario must override _play")


func new_client() -> NetClient:
	var client := NetClient.new()
	client.auto_connect = false
	client.server_port = port
	root.add_child(client)
	return client


func join(client: NetClient) -> void:
	client.connect_to_server("127.0.0.1", port)
	await client.connected_to_server


func pause(seconds: float) -> void:
	await create_timer(seconds).timeout


func until(condition: Callable) -> void:
	while not condition.call():
		await process_frame


func expect(holds: bool, what: String) -> void:
	if not holds:
		push_error("expected: " + what)
