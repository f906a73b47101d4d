extends "scenario.gd"
## One player uses the stances, the weapons and a vehicle, on the map of arsenal_test.go.

var _client: NetClient
## The arguments that each signal last came with.
var _heard: Dictionary[String, Array] = {}


func _play() -> void:
	_client = new_client()
	_client.loadout = "assault"
	for one: Signal in [_client.launched, _client.built, _client.teleported, _client.trigger_entered, _client.trigger_left]:
		one.connect(func(a: Variant) -> void: _heard[one.get_name()] = [a])
	for three: Signal in [_client.exploded, _client.entity_hit, _client.entity_destroyed, _client.player_hit]:
		three.connect(func(a: Variant, b: Variant, c: Variant) -> void: _heard[three.get_name()] = [a, b, c])
	expect(_client.get_local_weapons().is_empty() and _client.get_local_zoom() == 1.0, "no weapon outside a match")
	await join(_client)
	await until(_client.is_local_alive)
	expect(_client.get_loadout_names().has("sniper") and _client.get_local_loadout() == "assault", "the chosen loadout")
	expect(Array(_client.get_local_weapons()) == ["submachine_gun", "grenade", "spawn_point"], "its weapons")
	expect(_client.get_local_magazine_size() == 32 and _client.get_local_spare_ammo() == 288, "its ammunition")
	_client.select_weapon(6)

	await _crouch_and_shoot()
	await _throw()
	await _build()
	await _drive()


func _crouch_and_shoot() -> void:
	var hip_spread: float = _client.get_local_spread()
	var steady: int = NetClient.BUTTON_CROUCH | NetClient.BUTTON_AIM
	await _hold("crouch", steady, func() -> bool: return _client.get_local_aim_progress() == 1.0 and _client.get_local_eye_position().y < 1.2)
	expect(_client.get_local_stance() == NetClient.STANCE_CROUCHING, "to crouch")
	expect(is_equal_approx(_client.get_local_zoom(), 1.2) and _client.get_local_spread() < hip_spread / 2.0, "the sights to help")

	await until(func() -> bool: return _index_of("fence") >= 0)
	var fence: int = _index_of("fence")
	var id: int = _client.get_entity_ids()[fence]
	expect(_client.get_entity_kinds()[fence] == NetClient.ENTITY_DESTRUCTIBLE and _client.get_entity_colors()[fence] == Color.RED, "a red fence")
	expect(_client.get_entity_box_sizes()[fence].is_equal_approx(Vector3(8.0, 2.0, 0.5)), "the fence's size")
	await _hold("recoil", steady | NetClient.BUTTON_FIRE, func() -> bool: return _client.get_local_recoil().x > 0.0)
	await _hold("destroy", steady | NetClient.BUTTON_FIRE, func() -> bool: return _heard.has("entity_destroyed") and _index_of("fence") < 0)
	expect(_heard["entity_hit"][1] == id and _heard["entity_destroyed"][1] == id and not _heard.has("player_hit"), "hits on the fence alone")


func _throw() -> void:
	await _draw(1, "grenade")
	await _hold("throw", NetClient.BUTTON_FIRE, func() -> bool: return _heard.has("launched"))
	await _hold("fly", 0, func() -> bool: return _index_of("grenade") >= 0 and _client.get_entity_positions()[_index_of("grenade")].z < -5.0)
	await _hold("explode", 0, func() -> bool: return _heard.has("exploded") and _index_of("grenade") < 0)
	var blast: Array = _heard["exploded"]
	expect(blast[0] == _client.get_local_id() and blast[1].z < -8.0 and is_equal_approx(blast[2], 7.0), "a blast ahead, not %s" % [blast])


func _build() -> void:
	await _draw(2, "spawn_point")
	await _hold("build", NetClient.BUTTON_FIRE, func() -> bool: return _heard.has_all(["built", "teleported", "trigger_entered"]))
	expect(is_equal_approx(_heard["teleported"][0], PI / 2.0) and _heard["trigger_entered"] == ["garage"], "a teleport to the garage")


func _drive() -> void:
	await _hold("find the jeep", 0, func() -> bool: return _client.get_local_usable_id() != 0)
	var jeep: int = _index_of("jeep")
	var id: int = _client.get_entity_ids()[jeep]
	expect(_client.get_local_usable_id() == id and _client.get_entity_health_shares()[jeep] == 1.0, "a whole jeep in reach")
	var tyre: Vector3 = _client.get_entity_positions()[jeep] + _client.find_vehicle_wheels("jeep")[0]
	expect(absf(tyre.y) < 0.05, "its tyres on the floor, not at %s" % tyre)
	expect(_client.find_vehicle_seats("jeep").size() == 4 and _client.find_vehicle_wheels("boat").is_empty(), "its seats")

	await _hold("enter", NetClient.BUTTON_USE, func() -> bool: return _client.get_local_vehicle_id() == id)
	expect(_client.get_local_seat() == 0, "the driver's seat")
	await _hold("drive", 0, func() -> bool: return _client.get_server_position().z < -8.0, Vector2(-0.3, -1.0))
	jeep = _index_of("jeep")
	expect(_client.get_entity_positions()[jeep].distance_to(_client.get_local_position()) < 1.0, "the jeep to come along")
	expect(_client.get_entity_rotations()[jeep].y > 0.1 and _client.get_entity_velocities()[jeep].z < -3.0, "a turn to the left, at speed")
	expect(_heard.get("trigger_left") == ["garage"], "to have left the garage")

	var watcher: NetClient = new_client()
	await join(watcher)
	await until(func() -> bool: return watcher.get_player_ids().size() == 1)
	expect(watcher.get_player_vehicle_ids()[0] == id and watcher.get_player_seats()[0] == 0, "others to see the driver")
	expect(watcher.get_player_weapons()[0] == "spawn_point" and watcher.get_player_stances()[0] == NetClient.STANCE_CROUCHING, "and what they hold")


func _draw(slot: int, weapon: String) -> void:
	_client.select_weapon(slot)
	await _hold("draw", 0, func() -> bool: return _client.get_local_weapon() == weapon)
	expect(_client.get_local_weapon_slot() == slot and _client.get_local_magazine_size() == 1, "one %s" % weapon)
	await pause(0.7)


func _hold(step: String, buttons: int, done: Callable, move: Vector2 = Vector2.ZERO) -> void:
	print("step: ", step)
	while not done.call():
		_client.set_input(move, 0.0, 0.0, buttons)
		await process_frame


func _index_of(entity_name: String) -> int:
	return _client.get_entity_names().find(entity_name)
