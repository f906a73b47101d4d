extends Node
## An autoload that jumps twice, captures a flag, and prints what the tutorial's HUD says on the way.

var client
var hud


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	var arena = get_tree().current_scene
	client = arena.get_node("NetClient")
	hud = arena.get_node("Hud")
	client.controls_enabled = false
	client.connection_failed.connect(func(reason):
		print("refused: ", reason)
		get_tree().quit())
	var me = client.local_player
	await until(func(): return me.on_floor and client.match_state.mode and "Air jumps: 2" in hud.text)
	await until(func(): return not me.on_floor, NetClient.Buttons.JUMP)
	await until(func(): return me.velocity.y < 3)
	await until(func(): return "Double" in hud.text, NetClient.Buttons.JUMP)
	say()

	var own = arena.get_node("flag_%d" % me.team).position
	var theirs = arena.get_node("flag_%d" % (3 - me.team)).position
	# The block is in the middle, so go round it.
	if me.position.z > -6:
		var side = 6 if me.position.x > 0 else -6
		await walk(Vector3(side, 0, me.position.z))
		await walk(Vector3(side, 0, -6))
	await walk(theirs)
	await until(func(): return "You have" in hud.text)
	say()
	print("mode %s, %d flags" % [client.match_state.mode, client.get_entities().filter(func(entity): return entity.kind_name == &"flag").size()])
	await walk((own + theirs) / 2)
	print("speed ", roundi(me.velocity.length()))
	await walk(own)
	await until(func(): return "scores" in hud.text and client.match_state.phase == NetMatch.Phase.RESULTS)
	say()
	print("won ", client.match_state.winner == me.team)
	get_tree().quit()


func say():
	print(hud.text.replace("\n", "|"))


func until(condition, buttons = 0):
	while not condition.call():
		client.set_input(Vector2.ZERO, 0, 0, buttons)
		await get_tree().process_frame


func walk(to):
	while client.match_state.phase != NetMatch.Phase.RESULTS:
		var way = Vector2(to.x - client.local_player.position.x, to.z - client.local_player.position.z)
		if way.length() < 1:
			return
		client.set_input(way.normalized(), 0, 0, 0)
		await get_tree().process_frame
