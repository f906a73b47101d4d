extends "scenario.gd"
## One player uses the stances, the weapons and a vehicle, on the map of arsenal_test.go.

var _client: NetClient
## The arguments that each signal last came with.
var _heard: Dictionary[String, Array] = {}
var _appeared: Array[String] = []


func _play() -> void:
	_client = new_client()
	_client.loadout = "assault"
	for one: Signal in [_client.launched, _client.built, _client.teleported, _client.trigger_entered, _client.trigger_left]:
		one.connect(func(a: Variant) -> void: _heard[one.get_name()] = [a])
	for three: Signal in [_client.exploded, _client.entity_hit, _client.entity_destroyed, _client.player_hit]:
		three.connect(func(a: Variant, b: Variant, c: Variant) -> void: _heard[three.get_name()] = [a, b, c])
	expect(_client.local_player.weapons.is_empty() and _client.local_player.zoom == 1.0, "no weapon outside a match")
	await join(_client)
	await until(func() -> bool: return _client.local_player.alive)
	expect(_client.get_loadout_names().has("sniper") and _client.local_player.loadout == "assault", "the chosen loadout")
	expect(Array(_client.local_player.weapons) == ["submachine_gun", "grenade", "spawn_point"], "its weapons")
	expect(_client.local_player.magazine_size == 32 and _client.local_player.spare_ammo == 288, "its ammunition")
	_client.select_weapon(6)
	_client.entity_appeared.connect(func(entity: NetEntity) -> void: _appeared.append(entity.variant))

	await _crouch_and_shoot()
	await _throw()
	await _build()
	await _drive()


func _crouch_and_shoot() -> void:
	var hip_spread: float = _client.local_player.spread
	var steady: int = NetClient.Buttons.CROUCH | NetClient.Buttons.AIM
	await _hold("crouch", steady, func() -> bool: return _client.local_player.aim_progress == 1.0 and _client.local_player.eye_position.y < 1.2)
	expect(_client.local_player.stance == NetPlayer.Stance.CROUCHING, "to crouch")
	expect(is_equal_approx(_client.local_player.zoom, 1.2) and _client.local_player.spread < hip_spread / 2.0, "the sights to help")

	await until(func() -> bool: return _find("fence") != null)
	var fence: NetEntity = _find("fence")
	var id: int = fence.id
	expect(fence.kind == NetEntity.Kind.DESTRUCTIBLE and fence.color == Color.RED, "a red fence")
	expect(fence.bounds.size.is_equal_approx(Vector3(8.0, 2.0, 0.5)), "the fence's size")
	await _hold("recoil", steady | NetClient.Buttons.FIRE, func() -> bool: return _client.local_player.recoil.x > 0.0)
	await _hold("destroy", steady | NetClient.Buttons.FIRE, func() -> bool: return _heard.has("entity_destroyed") and _find("fence") == null)
	expect(_heard["entity_hit"][1] == id and _heard["entity_destroyed"][1] == id and not _heard.has("player_hit"), "hits on the fence alone")


func _throw() -> void:
	await _draw(1, "grenade")
	await _hold("throw", NetClient.Buttons.FIRE, func() -> bool: return _heard.has("launched"))
	await _hold("fly", 0, func() -> bool: return _find("grenade") != null and _find("grenade").position.z < -5.0)
	await _hold("explode", 0, func() -> bool: return _heard.has("exploded") and _find("grenade") == null)
	expect(_appeared.count("grenade") == 1, "one node for the predicted grenade and the confirmed one, not %s" % [_appeared])
	var blast: Array = _heard["exploded"]
	expect(blast[0] == _client.local_player.id and blast[1].z < -8.0 and is_equal_approx(blast[2], 7.0), "a blast ahead, not %s" % [blast])


func _build() -> void:
	await _draw(2, "spawn_point")
	await _hold("build", NetClient.Buttons.FIRE, func() -> bool: return _heard.has_all(["built", "teleported", "trigger_entered"]))
	expect(is_equal_approx(_heard["teleported"][0], PI / 2.0) and _heard["trigger_entered"] == ["garage"], "a teleport to the garage")


func _drive() -> void:
	await _hold("find the jeep", 0, func() -> bool: return _client.get_entity(_client.local_player.usable_id) != null)
	var jeep: NetEntity = _find("jeep")
	var id: int = jeep.id
	expect(_client.local_player.usable_id == id and jeep.health_share == 1.0, "a whole jeep in reach")
	var tyre: Vector3 = jeep.position + jeep.wheels[0]
	expect(absf(tyre.y) < 0.05, "its tyres on the floor, not at %s" % tyre)
	expect(jeep.seats.size() == 4, "its seats")

	await _hold("enter", NetClient.Buttons.USE, func() -> bool: return _client.local_player.vehicle_id == id)
	expect(_client.local_player.seat == 0, "the driver's seat")
	await _hold("drive", 0, func() -> bool: return _client.local_player.server_position.z < -8.0, Vector2(-0.3, -1.0))
	expect(jeep.position.distance_to(_client.local_player.position) < 1.0, "the jeep to come along")
	expect(jeep.rotation.y > 0.1 and jeep.velocity.z < -3.0, "a turn to the left, at speed")
	expect(_heard.get("trigger_left") == ["garage"], "to have left the garage")

	var watcher: NetClient = new_client()
	await join(watcher)
	await hold(watcher, Vector2.ZERO, Vector3(0.0, -PI / 2.0, 0.0), 0, func() -> bool: return watcher.get_stats()["players_in_view"] == 1)
	var driver: NetPlayer = await sight(watcher, _client)
	expect(driver.vehicle_id == id and driver.seat == 0, "others to see the driver")
	expect(driver.weapon == "spawn_point" and driver.stance == NetPlayer.Stance.CROUCHING, "and what they hold")


func _draw(slot: int, weapon: String) -> void:
	_client.select_weapon(slot)
	await _hold("draw", 0, func() -> bool: return _client.local_player.weapon == weapon)
	expect(_client.local_player.weapon_slot == slot and _client.local_player.magazine_size == 1, "one %s" % weapon)
	await pause(0.7)


func _hold(step: String, buttons: int, done: Callable, move: Vector2 = Vector2.ZERO) -> void:
	print("step: ", step)
	await until(done, _client.set_input.bind(move, 0.0, 0.0, buttons))


func _find(variant: String) -> NetEntity:
	return entity_of(_client, variant)
