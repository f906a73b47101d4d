extends "scenario.gd"
## Plays internal/testgame: one client with the default controls, and a teammate and an enemy with their own.

const EveryType := preload("every_type.gd")

var actor: NetClient
var mate: NetClient
var enemy: NetClient
## What each signal has brought, in order.
var heard: Dictionary[String, Array] = {}


func _play() -> void:
	actor = new_client()
	mate = new_client()
	enemy = new_client()
	await _prepare()
	for client: NetClient in [actor, mate, enemy]:
		client.request_team(2 if client == enemy else 1)
		await join_and_spawn(client)
	await _read_state()
	await _dash()
	await _lean()
	await _ping()
	await _lay_mine()
	_use_wrong_names()
	_save_actions()
	actor.disconnect_from_server()
	expect(is_same(actor.local_player.get_field(&"every.int8"), 0) and actor.get_rule(&"dash.recharge_s") == 2.0, "zeros and defaults again")


func _prepare() -> void:
	print("step: before joining")
	InputMap.add_action(&"salient_melee")
	var own_key := InputEventKey.new()
	own_key.physical_keycode = KEY_F
	InputMap.action_add_event(&"salient_melee", own_key)
	actor.controls_enabled = true
	actor.capture_mouse = false
	actor.show_placeholders = true
	actor.simulated_latency_ms = 80
	await frames(2)
	var keys: Array = actor.declaration.get_actions().map(NetClient._Actions.describe)
	expect(keys == ["Q", "F", "X", "G", "J", "K"], "the declared keys, the project's, and a free one; not %s" % [keys])
	expect(actor.declaration.game_name == "test" and actor.get_rule(&"dash.recharge_s") == 2.0, "the build's game")
	expect(is_same(actor.local_player.get_field(&"dash.cooldown_ticks"), 0), "zero outside a match")
	expect(actor.local_player.get_field(&"later.field", "unknown") == "unknown", "no error for what a server may add")

	var model := Node3D.new()
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	expect(mate.get_property_list().any(func(property: Dictionary) -> bool: return property["name"] == "kinds/mine"), "a slot in the inspector")
	mate.set(&"kinds/mine", scene)
	expect(mate.entity_scenes.keys() == ["mine"] and mate.get(&"kinds/mine") == scene, "the slot to edit the dictionary")
	enemy.entity_scenes["beacon.tall"] = scene

	actor.get_event(&"dashed").connect(func(id: int) -> void: _hear("own dash", [id, actor.last_event.effect]))
	actor.local_player.get_event(&"dashed").connect(_hear.bind("own player's dash", []))
	actor.effect_predicted.connect(func(effect: int, kind: int, _at: Vector3) -> void: _hear("predicted", [effect, kind]))
	actor.effect_confirmed.connect(func(effect: int, kind: int) -> void: _hear("confirmed", [effect, kind]))
	enemy.get_event(&"dashed").connect(func(id: int) -> void: _hear("seen dash", [id, enemy.last_event.effect]))
	enemy.get_event(&"pinged").connect(func(id: int, count: int, way: Vector3) -> void: _hear("ping", [id, count, way]))
	enemy.get_event(&"mine_laid").connect(func(id: int) -> void: _hear("leak", [id]))


func _hear(what: String, values: Array) -> void:
	var list: Array = heard.get_or_add(what, [])
	list.append(values)


func _read_state() -> void:
	print("step: state")
	var own: NetPlayer = actor.local_player
	var friend: NetPlayer = await sight(mate, actor)
	var foe: NetPlayer = await sight(enemy, actor)
	expect(mate.local_player.is_teammate(friend) and enemy.local_player.is_enemy(foe) and not own.is_teammate(own), "the teams asked for")
	for player: NetPlayer in [own, friend, foe]:
		expect(EveryType.differences(player).is_empty(), "every type; %s" % [EveryType.differences(player)])
	var shorts: Array[int] = own.get_field(&"every.shorts")
	expect(shorts.is_typed(), "typed arrays")
	for field: Array in [[&"probe.hidden", null, null, null], [&"probe.pings", 0, null, null], [&"probe.plan", 5, 5, null]]:
		var field_name: StringName = field[0]
		var known: Array = [field_name, own.get_field(field_name), friend.get_field(field_name), foe.get_field(field_name)]
		expect(known == field, "%s for the owner, a teammate and an enemy; not %s" % [field, known])
	expect(enemy.match_state.get_field(&"round.number") == 7, "the match's state")
	var rules: Array = ["count", "speed", "on", "title", "point", "steps"].map(func(key: String) -> Variant: return actor.get_rule("probe." + key))
	expect(var_to_str(rules) == var_to_str([3, 2.0, true, "né", Vector3(1.0, 2.0, 3.0), [1.0, 2.0, 3.0]]), "the rules' types, not %s" % [rules])
	expect(actor.get_rule(&"dash.recharge_s") == 5.0, "the server's rule")
	await until(func() -> bool:
		var ticks: float = foe.get_field(&"probe.ticks")
		return ticks != roundf(ticks))


func _dash() -> void:
	print("step: a dash")
	enemy.get_player(actor.local_player.id).get_event(&"dashed").connect(_hear.bind("seen player's dash", []))
	tap(KEY_Q)
	await until(func() -> bool: return heard.has("confirmed") and heard.has("seen dash"))
	await pause(0.4)
	var cooldown: int = actor.local_player.get_field(&"dash.cooldown_ticks")
	expect(cooldown > 0 and cooldown < 300, "a cooldown, not %d" % cooldown)
	var effect: int = heard["predicted"][0][0]
	var id: int = actor.local_player.id
	var once: Dictionary = {
		"predicted": [[effect, NetClient.Effect.EVENT]], "confirmed": [[effect, NetClient.Effect.EVENT]],
		"own dash": [[id, effect]], "own player's dash": [[]], "seen dash": [[id, 0]], "seen player's dash": [[]],
	}
	expect(heard == once, "each signal once, not %s" % heard)


func _lean() -> void:
	print("step: an axis")
	key(KEY_J, true)
	await until(func() -> bool: return actor.local_player.get_field(&"probe.lean") == -1.0)
	key(KEY_J, false)
	mate.set_axis(&"lean", 1.0)
	await hold(mate, Vector2.ZERO, mate.local_player.aim, 0, func() -> bool: return mate.local_player.get_field(&"probe.lean") == 1.0)


func _ping() -> void:
	print("step: an entity")
	mate.set_input(Vector2.ZERO, mate.look.y, 0.0, mate.get_button(&"ping"))
	await until(func() -> bool: return entity_of(enemy, "tall") != null and entity_of(mate, "tall") != null and heard.has("ping"))
	expect(heard["ping"] == [[mate.local_player.id, 1, Vector3(1.0, 2.0, 3.0)]], "the arguments, not %s" % [heard["ping"]])
	var beacon: NetEntity = entity_of(enemy, "tall")
	expect(beacon.kind == NetEntity.Kind.DECLARED and beacon.kind_name == &"beacon" and beacon.scene != null, "the variant's scene")
	expect(beacon.get_field(&"code", -1) == -1 and not beacon.is_on_side_of(enemy.local_player), "an enemy's entity")
	var own: NetEntity = entity_of(mate, "tall")
	expect(own.get_field(&"code") == 42 and own.owner_id == mate.local_player.id and own.is_on_side_of(mate.local_player), "the owner's")
	beacon.get_event(&"ready").connect(_hear.bind("expired", []))
	await enemy.entity_disappeared
	expect(beacon.get_field(&"ticks") > 30, "its last state as it goes")
	await pause(0.2)
	expect(heard.get("expired") == [[]], "the event that it emitted as it went, once")


func _lay_mine() -> void:
	print("step: a mine")
	await until(func() -> bool: return actor.local_player.on_floor)
	tap(KEY_X)
	await until(func() -> bool: return entity_of(actor, "mine") != null and entity_of(mate, "mine") != null)
	var box: MeshInstance3D = entity_of(actor, "mine").get_child(0, true)
	expect(box.get_aabb().size.distance_to(Vector3(0.3, 0.1, 0.3)) < 0.02, "a placeholder of the declared size, not %s" % box.get_aabb())
	var mine: NetEntity = entity_of(mate, "mine")
	expect(mine.scene != null and is_same(mine.get_field(&"armed"), false) and mine.get_field(&"arming_ticks") == null, "a teammate's mine")
	expect(not heard.has("leak"), "no word of it for the enemy")


func _use_wrong_names() -> void:
	for attempt: int in 2:
		expect(actor.local_player.get_field(&"dash.cooldown", 3) == 3, "the fallback")
	entity_of(actor, "mine").get_field(&"code")
	actor.get_event(&"dash")
	actor.get_rule(&"recharge_s")
	actor.get_button(&"lean")


func _save_actions() -> void:
	actor._add_actions.call()
	var saved := ConfigFile.new()
	saved.load("res://project.godot")
	for action: String in ["salient_jump", "salient_dash", "salient_ping", "salient_lean_positive"]:
		var setting: Dictionary = saved.get_value("input", action, {"events": []})
		var events: Array = setting["events"]
		expect(not events.is_empty(), "the inspector's button to save " + action)
