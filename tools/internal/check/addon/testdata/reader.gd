extends Node
## An autoload that prints what the nodes of mechanics and modes show. With "act" it uses each of them once, and with
## "watch" it sees a replay to its end. It connects again whenever res://reconnect appears.

var client
var jump
var counter
var pack
var has_reported = false
var heard = {}


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	var arena = get_tree().current_scene
	client = arena.get_node("NetClient")
	jump = client.get_node("DoubleJump")
	counter = client.get_node("Counter")
	pack = arena.get_node("HealthPack/Pack")
	client.controls_enabled = false
	client.connection_failed.connect(func(reason): print("failed ", reason))
	client.server_disconnected.connect(func(reason): print("disconnected ", reason))
	client.map_changing.connect(func(): has_reported = false)
	jump.jumped_again.connect(func(): hear("jump", "jumped with %d left" % jump.jumps_left))
	counter.counted.connect(func(player: SalientPlayer, text):
		hear("count", "counted %s by %s, %s" % [text, "me" if player.id == client.local_player.id else "another", counter.counts]))
	client.get_event(&"counter.counted").connect(func(_source, _player, text): print("get_event ", text))
	pack.taken.connect(func(): heard["pack"] = true)
	if "act" in OS.get_cmdline_user_args():
		act()
	elif "watch" in OS.get_cmdline_user_args():
		client.finished.connect(get_tree().quit)


func _process(_delta):
	if client == null:
		return
	if FileAccess.file_exists("res://reconnect"):
		DirAccess.remove_absolute("res://reconnect")
		client.connect_to_server()
	if not has_reported and client.local_player.alive and client.match_state.phase == NetMatch.Phase.PLAYING:
		has_reported = true
		var health = client.local_player.health
		print("match of %s: %d air jumps, health %d, %d s" % [client.match_state.mode, jump.air_jumps, health, snappedi(client.match_state.seconds_left, 100)])


func act():
	var me = client.local_player
	await until(func(): return has_reported and me.on_floor and jump.jumps_left == 2 and me.scene != null)
	if not str(client.declaration.get_player_fields()).contains("stamina"):
		print("no stamina")
	# A node may come at any time, and anywhere in the tree.
	var level = load("res://level.gd").new()
	add_child(level)
	await until(func(): return level.level > 0)
	print("level ", level.level)

	await until(func(): return not me.on_floor, NetClient.Buttons.JUMP)
	await until(func(): return me.velocity.y < 4)
	await until(func(): return heard.has("jump"), NetClient.Buttons.JUMP)
	var grapple = me.scene.get_node("Grapple")
	await until(func(): return grapple.hooked, client.get_button(&"grapple"))
	print("hooked with pull ", grapple.pull)
	await until(func(): return not pack.available)
	print("pack %s, and available %s" % ["taken" if heard.has("pack") else "not heard", pack.available])
	client.send_message("hello")
	await until(func(): return heard.has("count"))
	await until(func(): return monitor("script_ms") > 0 and monitor("server_script_ms") > 0)
	print("the monitors have risen")
	get_tree().quit()


func monitor(key):
	return Performance.get_custom_monitor("Salient/" + key)


func hear(key, text):
	heard[key] = true
	print(text)


func until(condition, buttons = 0):
	while not condition.call():
		client.set_input(Vector2.ZERO, 0, -1.4, buttons)
		await get_tree().process_frame
