extends SceneTree
## Runs the project's main scene twice, against the server of the command line. One player presses Q, and the other
## watches.

var _confirmed: int = 0
var _cancelled: int = 0
var _seen: int = 0


func _initialize() -> void:
	await process_frame
	var dasher: NetClient = await _join(true)
	var watcher: NetClient = await _join(false)
	var hud: Label = dasher.get_node(^"../Hud")
	var others_hud: Label = watcher.get_node(^"../Hud")
	await _until(func() -> bool: return watcher.get_player(dasher.local_player.id) != null)
	dasher.effect_confirmed.connect(func(_effect: int, _kind: NetClient.Effect) -> void: _confirmed += 1)
	dasher.effect_cancelled.connect(func(_effect: int, _kind: NetClient.Effect) -> void: _cancelled += 1)
	watcher.get_player(dasher.local_player.id).get_event(&"dashed").connect(func() -> void: _seen += 1)
	var start: Vector3 = dasher.local_player.position
	print("before: ", hud.text)

	# On a busy machine an input can reach the server too late. The dash is then cancelled, and tried again.
	while _confirmed == 0:
		var cancelled_before: int = _cancelled
		_set_key(true)
		await _until(func() -> bool: return hud.text.begins_with("Dash in"))
		_set_key(false)
		print("cooling down: ", hud.text)
		await _until(func() -> bool: return _confirmed > 0 or _cancelled > cancelled_before)
		print("the other's HUD: ", others_hud.text)
		await _until(func() -> bool: return not hud.text.begins_with("Dash in"))

	await _until(func() -> bool: return _seen > 0)
	print("after: ", hud.text)
	print("moved: ", dasher.local_player.position.distance_to(start) > 2.0)
	print("confirmed: %d, seen by the other: %d" % [_confirmed, _seen])
	print("corrections: ", dasher.get_stats()["corrections"])
	quit()


func _join(with_controls: bool) -> NetClient:
	var scene: PackedScene = load(str(ProjectSettings.get_setting("application/run/main_scene")))
	var arena: Node = scene.instantiate()
	var client: NetClient = arena.get_node(^"NetClient")
	client.controls_enabled = with_controls
	client.capture_mouse = false
	client.simulated_latency_ms = 80
	root.add_child(arena)
	await _until(func() -> bool: return client.local_player.alive and client.local_player.on_floor)
	return client


func _set_key(pressed: bool) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = KEY_Q
	key.keycode = KEY_Q
	key.pressed = pressed
	Input.parse_input_event(key)


func _until(done: Callable) -> void:
	while not done.call():
		await process_frame
