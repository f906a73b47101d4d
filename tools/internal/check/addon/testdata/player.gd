extends Node
## An autoload that plays with the keyboard, through a NetClient that it only reads.

var client


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	client = get_tree().current_scene.get_child(-1)
	client.connection_failed.connect(func(reason):
		print("result refused: ", reason)
		get_tree().quit())
	while not client.local_player.alive:
		await get_tree().process_frame
	await walk()
	await watch()
	print("result played on %s with %d players, release %s" % [client.get_map_name(), client.get_players().size(), not OS.is_debug_build()])
	if not OS.has_feature("editor"):
		get_tree().quit()


# Walks until the server has moved the player 2 m over the floor in one life, with the camera following.
func walk():
	var me = client.local_player
	var from = me.server_position
	hold(KEY_W, true)
	while true:
		await get_tree().process_frame
		var gone = me.server_position - from
		if not me.alive or gone.length() > 5 or not me.on_floor:
			from = me.server_position
		elif gone.length() > 2 and get_viewport().get_camera_3d().global_position.distance_to(me.eye_position) < 0.1:
			break
	hold(KEY_W, false)


# Turns until every bot has joined, and one that is in view has gone a metre.
func watch():
	var first_seen = {}
	hold(KEY_LEFT, true)
	while true:
		await get_tree().process_frame
		for other in client.get_players():
			if other == client.local_player or not other.in_view or not other.alive:
				first_seen.erase(other.id)
			elif other.position.distance_to(first_seen.get_or_add(other.id, other.position)) > 1 and client.get_players().size() > client.bots:
				return


func hold(key, pressed):
	var event = InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = pressed
	Input.parse_input_event(event)
