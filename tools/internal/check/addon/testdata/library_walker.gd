extends Node
## An autoload that walks through the library's nodes, and prints what it meets.

var client
var move = Vector2.ZERO
var pitch = 0.0
var buttons = 0


func _ready():
	Engine.max_fps = 60
	await get_tree().process_frame
	var arena = get_tree().current_scene
	client = arena.get_node("NetClient")
	client.controls_enabled = false
	client.connection_failed.connect(func(reason): print("failed ", reason))
	var me = client.local_player
	await until(func(): return me.alive and me.on_floor and flags().size() == 2 and client.match_state.mode)
	var slide = "a slide" if &"slide.speed" in client.declaration.get_rules() else "no slide"
	print("%s with a dash of %d, and %s" % [client.match_state.mode, client.get_rule(&"dash.speed"), slide])
	print("flags at ", flags())

	var pings = client.get_node("Pings")
	pitch = -1.0
	buttons = client.get_button(&"ping")
	await until(func(): return pings.get_pings().size() == 1)
	print("pinged %d m ahead" % roundi(-pings.get_pings()[0]["position"].z))
	pings.ping_at(Vector3(5, 0, 5))
	await until(func(): return pings.get_pings()[0]["position"].z > 0.0)
	print("pinged the map at ", pings.get_pings()[0]["position"])

	var gun = arena.get_node("Gun")
	gun.taken.connect(func(kind):
		await until(func(): return not gun.visible)
		print("took %s, and it is hidden" % ("a weapon" if kind == SalientPickup.Kind.WEAPON else "something else")))
	arena.get_node("Pad").launched.connect(func(): print("launched"))
	move = Vector2(0, -1)
	await until(func(): return me.position.x > 5.0)
	print("arrived at (%d, %d)" % [roundi(me.position.x), roundi(me.position.y)])
	await until(func(): return me.health < 100)
	move = Vector2.ZERO
	await until(func(): return me.get_field(&"downed.is_downed", false))
	print("downed by the lava")
	get_tree().quit()


func flags():
	var places = client.get_entities().filter(func(entity): return entity.kind_name == &"flag").map(func(flag): return roundi(flag.position.x))
	places.sort()
	return places


func until(condition):
	while not condition.call():
		client.set_input(move, 0.0, pitch, buttons)
		await get_tree().process_frame
