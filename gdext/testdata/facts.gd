extends "scenario.gd"
## Two enemies try all that effects need, on the map of facts_test.go. One plays with every default, by the keyboard.

const ORIGIN := Vector3(8192.0, 0.0, -8192.0)
const OLD_PLAYER: String = "extends CharacterBody3D\nfunc _physics_process(_delta: float) -> void:\n\tvelocity.x = Input.get_axis(&'ui_left', &'ui_right')\n"

var _client: NetClient
var _me: NetLocalPlayer
var _enemy: NetClient
## The enemy as _client draws them.
var _seen: NetPlayer
## The arguments of each time that a signal came, by its name.
var _heard: Dictionary[StringName, Array] = {}


func _play() -> void:
	await _join_beside_an_old_player()
	for step: Callable in [
		_read_rules, _cast_rays, _move, _shoot, _look_over_the_shoulder, _swim, _pick_up, _send, _hear, _man_the_tank, _throw_smoke, _die,
	]:
		print("step: ", step.get_method())
		_heard.clear()
		await step.call()


func _join_beside_an_old_player() -> void:
	var level := Node3D.new()
	var old := CharacterBody3D.new()
	var camera := Camera3D.new()
	var script := GDScript.new()
	script.source_code = OLD_PLAYER
	script.reload()
	old.set_script(script)
	old.name = "OldPlayer"
	camera.name = "Camera"
	old.add_child(camera)
	var weapon_view := SubViewport.new()
	weapon_view.add_child(Camera3D.new())
	camera.add_child(weapon_view)
	level.add_child(old)
	_client = NetClient.new()
	_client.server_address = "127.0.0.1:%d" % port
	level.add_child(_client)
	root.add_child(level)
	_me = _client.local_player
	expect(_client._get_configuration_warnings().size() == 2, "a warning of the old player, and one of its camera")
	await _client.spawned
	old.process_mode = Node.PROCESS_MODE_DISABLED
	await frames(2)
	expect(_client._get_configuration_warnings().is_empty(), "no warning once both are inactive")
	_enemy = new_client()
	await join_and_spawn(_enemy)
	_seen = await sight(_client, _enemy)
	var cues: NetCues = _client.cues
	for one: Signal in [cues.round_fired, cues.impact, cues.launched, cues.stepped, cues.jumped, cues.reload_started]:
		one.connect(func(a: Variant) -> void: _note(one, [a]))
	cues.landed.connect(func(a: Variant, b: Variant) -> void: _note(cues.landed, [a, b]))
	for three: Signal in [cues.distant_gunfire, _client.shot_fired, _client.player_message_received, _client.squad_chat_received]:
		three.connect(func(a: Variant, b: Variant, c: Variant) -> void: _note(three, [a, b, c]))


func _read_rules() -> void:
	expect(_client.get_rule(&"weapons.rifle.reload_s") == 0.6, "the server's rule")
	expect(_client.get_rule(&"weapons").keys()[0] == "rifle" and _client.get_rule(&"vehicles.jeep.seats")[0] is Vector3, "tables in order")
	expect(_client.get_rule(&"weapons.rifle.damag", 7) == 7, "the fallback for a wrong name")


func _cast_rays() -> void:
	var space: NetSpace = _client.space
	expect(space.get_map_origin() == ORIGIN and _me.position.distance_to(ORIGIN) < 0.1, "the scene's coordinates, not %s" % _me.position)
	var wall: NetHit = space.cast_ray(_me.eye_position, _me.eye_position + Vector3.FORWARD * 50.0)
	expect(wall.surface == "wood" and wall.normal.z > 0.99 and absf(wall.distance - 20.0) < 0.01 and wall.player == null, "the wall")
	var head: NetHit = space.cast_ray(_me.eye_position, _seen.eye_position)
	expect(head.player == _seen and head.zone == NetDamage.Zone.HEAD and head.surface == "flesh", "the enemy's head")
	expect(space.cast_ray(_me.eye_position, _seen.eye_position, NetSpace.Mask.MAP) == null, "the mask to leave out players")
	var tank: NetHit = space.cast_ray(ORIGIN + Vector3.UP, ORIGIN + Vector3(-20.0, 1.0, 0.0))
	expect(tank.entity.variant == "tank" and tank.surface == "metal" and tank.normal.x > 0.99, "the tank's side, not %s" % tank.normal)
	var summit: Vector3 = ORIGIN + Vector3(-106.0, 20.0, -86.0)
	expect(space.cast_ray(summit + Vector3.UP, summit + Vector3.DOWN).surface == "grass", "the hill")
	await until(func() -> bool: return part(_client, "Map").find_children("*", "MeshInstance3D", true, false).any(
		func(tile: MeshInstance3D) -> bool: return (tile.global_transform * tile.get_aabb()).grow(0.1).has_point(summit)))


func _move() -> void:
	var ahead := Vector3.ZERO
	await hold(_enemy, Vector2.DOWN, ahead, 0, _has_heard.bind(&"stepped", 2))
	expect(_heard[&"stepped"][0] == [_seen] and _seen.surface == "stone", "the enemy's steps on stone")
	await hold(_enemy, Vector2.ZERO, ahead, NetClient.Buttons.JUMP, _has_heard.bind(&"jumped"))
	expect(_seen.surface == "", "no surface in the air")
	await until(_has_heard.bind(&"landed"))
	expect(_heard[&"jumped"].size() == 1 and absf(_heard[&"landed"][0][1] - 5.0) < 1.5, "one jump, and its landing: %s" % _heard)
	await hold(_enemy, Vector2.ZERO, ahead, NetClient.Buttons.LEAN_RIGHT, func() -> bool: return _seen.lean == 1.0)
	expect(absf(_seen.get_hitboxes()[0]["to"].x - 0.4) < 0.01 and _seen.eye_position.x - _seen.position.x > 0.39, "their head to lean")
	key(KEY_Q, true)
	await until(func() -> bool: return _me.lean == -1.0)
	expect(root.get_camera_3d().global_position.x - _me.position.x < -0.39, "the camera to lean")
	key(KEY_Q, false)
	await until(func() -> bool: return _me.lean == 0.0)


func _shoot() -> void:
	await _give(_client, "shotgun")
	_client.look = Vector2(0.1, 0.0)
	await _press(&"salient_fire", _has_heard.bind(&"impact"))
	var pellets: int = _client.get_rule(&"weapons.shotgun.pellets")
	expect(_heard[&"shot_fired"].size() == 1 and _heard[&"round_fired"].size() == pellets, "one shot of %d pellets" % pellets)
	var hit: NetHit = _heard[&"impact"][0][0]
	expect(hit.surface == "wood" and hit.weapon == "shotgun" and absf(hit.position.z - ORIGIN.z + 20.0) < 0.01, "a pellet in the wall")

	_heard.clear()
	await _give(_enemy, "sniper_rifle")
	await hold(_enemy, Vector2.ZERO, Vector3.ZERO, NetClient.Buttons.FIRE, _has_heard.bind(&"round_fired"))
	var shot: NetShot = _heard[&"round_fired"][0][0]
	expect(shot.seconds > 0.05 and not _heard.has(&"impact") and shot.shooter_id == _seen.id, "a round in flight")
	await until(_has_heard.bind(&"impact"))
	hit = _heard[&"impact"][0][0]
	expect(hit.bullet == shot.bullet and hit.position.distance_to(shot.get_position(shot.seconds - 0.0001)) < 0.2, "its impact, at its end")
	await hold(_enemy, Vector2.ZERO, Vector3.ZERO, NetClient.Buttons.RELOAD, func() -> bool: return _seen.reload_progress > 0.5)
	expect(_heard[&"reload_started"] == [[_seen]], "one reload")

	await _give(_enemy, "rocket_launcher")
	await hold(_enemy, Vector2.ZERO, Vector3(0.6, 0.0, 0.0), NetClient.Buttons.FIRE, _has_heard.bind(&"launched"))
	expect(_heard[&"launched"] == [[_seen]], "the enemy's launch")


func _look_over_the_shoulder() -> void:
	_client.camera_offset = Vector3(1.0, 0.2, 2.5)
	_client.look = Vector2.ZERO
	await frames(6)
	var camera: Camera3D = root.get_camera_3d()
	expect(camera.global_position.distance_to(_me.eye_position + _client.camera_offset) < 0.2 and part(_client, "Figures").count == 2, "a body in view")
	await until(func() -> bool: return _me.gun_point.distance_to(camera.global_position + Vector3.FORWARD * 22.5) < 0.03)
	_client.look = Vector2(0.0, PI)
	await _go(_client, Vector3(0.0, 0.05, -19.0))
	_client.look = Vector2(0.0, PI)
	await frames(2)
	expect(camera.global_position.z > ORIGIN.z - 19.9, "the camera to stay on this side of the wall")
	_client.camera_offset = Vector3.ZERO


func _swim() -> void:
	await _go(_client, Vector3(30.0, 0.05, 0.0))
	await until(func() -> bool: return _me.swimming and _me.underwater and _me.breath < 1.0)
	await frames(2)
	expect(_me.surface == "water" and part(_client, "Water").visible, "a tint under water")
	await _press(&"salient_jump", func() -> bool: return not _me.underwater)


func _pick_up() -> void:
	var nodes: Array[Node] = part(_client, "Map").find_children("*", "SalientTrigger", true, false)
	expect(nodes.size() == 1, "a node for the pickup, and none for the pad that the server does not play")
	var pickup: SalientPickup = nodes[0]
	expect(pickup.visible and pickup.kind == SalientPickup.Kind.WEAPON, "a weapon to be shown")
	await _go(_client, pickup.global_position - ORIGIN)
	await until(func() -> bool: return not pickup.visible)


func _send() -> void:
	expect(_client.send_to_players(NetClient.Audience.TEAM, "mark", PackedByteArray([7])) == OK and _client.send_squad_chat("hi") == OK, "to send")
	await until(func() -> bool: return _heard.has_all([&"player_message_received", &"squad_chat_received"]))
	expect(_heard[&"player_message_received"] == [[_me.id, "mark", PackedByteArray([7])]], "the message")


func _hear() -> void:
	await _go(_client, Vector3(0.0, 0.05, 0.0))
	await _go(_enemy, Vector3(0.0, 0.05, 300.0))
	await _give(_enemy, "rifle")
	await hold(_enemy, Vector2.ZERO, Vector3(0.5, PI, 0.0), NetClient.Buttons.FIRE, _has_heard.bind(&"distant_gunfire"))
	var sound: Array = _heard[&"distant_gunfire"][0]
	expect(sound[0].z > 0.8 and sound[1] > 150.0 and sound[2] == "rifle" and not _seen.in_view, "a rifle far behind, not %s" % [sound])


func _man_the_tank() -> void:
	await _go(_client, Vector3(-12.0, 0.05, 4.0))
	await until(func() -> bool: return _me.usable_id != 0)
	var tank: NetEntity = entity_of(_client, "tank")
	await _lean_beside_the_tank()
	key(KEY_E, true)
	await until(func() -> bool: return _me.enclosed)
	key(KEY_E, false)
	await _press(&"salient_switch_seat", func() -> bool: return _me.on_gun)
	await frames(20)
	expect(Array(_me.weapons) == ["tank_cannon", "coaxial_gun"] and tank.get_riders() == [_me], "the turret's guns, not %s" % _me.weapons)
	expect(tank.occupied_seats == 2, "one seat taken, not %d" % tank.occupied_seats)
	_client.look = Vector2(0.1, 0.5)
	await until(func() -> bool: return absf(tank.get_turret(1).aim.y - 0.5) < 0.02)
	var barrel: Node3D = tank.get_child(0, true).get_children().filter(func(child: Node) -> bool: return child is NetTurretPart)[-1]
	await frames(20)
	expect((barrel.global_transform * Vector3(0.0, 0.0, -3.8)).distance_to(_me.muzzle_position) < 0.05, "the placeholder's gun to follow")
	tap(KEY_2)
	await until(func() -> bool: return _me.weapon == "coaxial_gun" and _me.weapon_slot == 1)
	await _press(&"salient_use", func() -> bool: return _me.vehicle_id == 0)
	await frames(10)
	expect(_me.weapon_slot == 0, "the weapon that was in hand before")


func _lean_beside_the_tank() -> void:
	for action: StringName in [&"salient_aim", &"salient_lean_left"]:
		Input.action_press(action)
		await until(func() -> bool: return _me.aiming or _me.lean == -1.0)
		key(KEY_E, true)
		await frames(2)
		Input.action_release(action)
		await until(func() -> bool: return _me.lean == 1.0 or _me.vehicle_id != 0)
		expect(_me.vehicle_id == 0, "E to lean after %s, and not to board" % action)
		key(KEY_E, false)
		await until(func() -> bool: return _me.lean == 0.0 and not _me.aiming)


func _throw_smoke() -> void:
	await _give(_client, "smoke_grenade")
	await _go(_client, Vector3(0.0, 0.05, 60.0))
	_client.look = Vector2(-0.6, 0.0)
	var beyond: Vector3 = _me.eye_position + Vector3.FORWARD * 40.0
	expect(not _client.space.is_in_smoke(_me.eye_position, beyond), "a clear view")
	await _press(&"salient_fire", _client.space.is_in_smoke.bind(_me.eye_position, beyond))
	await until(func() -> bool: return entity_of(_client, "smoke_grenade").smoke_radius > 3.5)
	expect(part(_client, "Smoke").get_child(0).multimesh.visible_instance_count == 1, "a cloud to be drawn")
	expect(_heard[&"launched"][0] == [_me], "the player's own launch")


func _die() -> void:
	await _go(_client, Vector3(10.0, 0.05, 0.0))
	await _go(_enemy, Vector3(10.0, 0.05, 8.0))
	var eyes: Camera3D = root.get_camera_3d()
	var kill_cam: NetKillCam = _client.kill_cam
	kill_cam.started.connect(_note.bind(kill_cam.started, []))
	var target: NetPlayer = await sight(_enemy, _client)
	await hold(_enemy, Vector2.ZERO, aim_at(_enemy, target.eye_position), NetClient.Buttons.FIRE, func() -> bool: return not _me.alive)
	await until(func() -> bool: return _has_heard(&"started") and kill_cam.progress > 0.0)
	_heard.clear()
	expect(_client.last_damage.weapon == "rifle" and _client.last_damage.cause == NetDamage.Cause.BULLET, "the kill's weapon and cause")
	expect(kill_cam.killer_id == _seen.id and kill_cam.victim.alive and not _me.alive and not _seen.visible, "the past")
	await until(_has_heard.bind(&"shot_fired"))
	expect(root.get_camera_3d().global_position.distance_to(_enemy.local_player.eye_position) < 0.1, "the killer's view")
	tap(KEY_SPACE)
	await kill_cam.ended
	await frames(2)
	expect(root.get_camera_3d() == eyes and kill_cam.victim == null, "the player's own view again")


func _note(heard: Signal, arguments: Array) -> void:
	_heard.get_or_add(heard.get_name(), []).append(arguments)


func _has_heard(signal_name: StringName, times: int = 1) -> bool:
	return _heard.get(signal_name, []).size() >= times


func _press(action: StringName, done: Callable) -> void:
	Input.action_press(action)
	await until(done)
	Input.action_release(action)


func _go(client: NetClient, feet: Vector3) -> void:
	client.send_message("go", ("%f %f %f" % [feet.x, feet.y, feet.z]).to_utf8_buffer())
	await client.teleported


func _give(client: NetClient, weapon: String) -> void:
	client.send_message("give", weapon.to_utf8_buffer())
	await until(func() -> bool: return client.local_player.weapon == weapon)
	await pause(0.3)
