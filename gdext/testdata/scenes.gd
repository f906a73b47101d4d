extends "scenario.gd"
## A designer's level with their own scenes, on the map of duelMap.


class Fixture extends Node3D:
	var index: int = 0
	var standing: bool = true

	func _salient_fixture_index() -> int:
		return index

	func _salient_show_pose(world: Transform3D) -> void:
		global_transform = world

	func _salient_show_standing(value: bool) -> void:
		standing = value


var _level := Node3D.new()
var _client := NetClient.new()


func _play() -> void:
	var other: NetClient = new_client()
	await join_and_spawn(other)
	await _destroy(other, "fence")

	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(800.0, 800.0)
	_level.add_child(ground)
	var lift: Fixture = _fixture(&"_salient_movers", 0)
	var fence: Fixture = _fixture(&"_salient_destructibles", 0)
	var gate: Fixture = _fixture(&"_salient_destructibles", 1)
	_client.server_address = "127.0.0.1:%d" % port
	_client.player_scene = _scene("Soldier")
	_client.player_variants["team_%d" % other.local_player.team] = _scene("Teammate")
	_client.local_player_scene = _scene("Body")
	_client.vehicle_scene = _scene("Car")
	_client.projectile_scene = _scene("Shell")
	_client.projectile_variants["grenade"] = _scene("Egg")
	_level.add_child(_client)
	root.add_child(_level)
	await _client.spawned

	var seen: NetPlayer = await sight(_client, other)
	await frames(2)
	expect(part(_client, "Map").get_child_count() == 0, "no second copy of the map")
	expect(seen.scene.name == "Teammate" and NetPlayer.of(seen.scene) == seen, "the variant for the team")
	expect(_client.local_player.scene.name == "Body" and entity_of(_client, "jeep").scene.name == "Car", "the other scenes")
	expect(part(_client, "Figures").count == 0, "no placeholder beside the scene")
	expect(seen.scene.global_position.distance_to(other.local_player.position + Vector3.UP) < 0.1, "the scene to keep its own offset")

	print("step: animation")
	var shots: Array[Vector3] = []
	seen.fired.connect(func(from: Vector3, _to: Vector3) -> void: shots.append(from))
	await hold(other, Vector2.RIGHT, Vector3(0.5, 1.0, 0.0), NetClient.Buttons.CROUCH | NetClient.Buttons.AIM | NetClient.Buttons.FIRE,
		func() -> bool: return seen.stance == NetPlayer.Stance.CROUCHING and seen.aiming and seen.velocity.length() > 1.0 and not shots.is_empty())
	expect(seen.aim.distance_to(Vector3(0.5, 1.0, 0.0)) < 0.1 and absf(seen.rotation.y - 1.0) < 0.1, "the aim, not %s" % seen.aim)
	expect(seen.weapon == "rifle" and seen.team == other.local_player.team and seen.alive, "the weapon and the team")

	print("step: fixtures")
	await until(func() -> bool: return lift.position.y > 3.0 and not fence.standing)
	expect(gate.standing and entity_of(_client, "lift").get_child_count(true) == 0, "the gate to stand, and no placeholder for the lift")
	await _destroy(other, "gate")
	await until(func() -> bool: return not gate.standing)

	print("step: a grenade")
	other.select_weapon(1)
	await hold(other, Vector2.ZERO, Vector3(0.3, 0.0, 0.0), NetClient.Buttons.FIRE, func() -> bool: return entity_of(_client, "grenade") != null)
	var grenade: NetEntity = entity_of(_client, "grenade")
	expect(grenade.scene.name == "Egg" and (-grenade.basis.z).dot(grenade.velocity.normalized()) > 0.99, "the variant, facing its flight")
	var egg: WeakRef = weakref(grenade.scene)
	await until(func() -> bool: return egg.get_ref() == null)

	var soldier: WeakRef = weakref(seen.scene)
	other.free()
	await until(func() -> bool: return soldier.get_ref() == null)
	expect(_client.get_players() == [_client.local_player], "only the local player to be left")


func _destroy(shooter: NetClient, variant: String) -> void:
	await until(func() -> bool: return entity_of(shooter, variant) != null and shooter.local_player.velocity == Vector3.ZERO)
	await hold(shooter, Vector2.ZERO, aim_at(shooter, entity_of(shooter, variant).position), NetClient.Buttons.FIRE,
		func() -> bool: return entity_of(shooter, variant) == null)


func _fixture(group: StringName, index: int) -> Fixture:
	var node := Fixture.new()
	node.index = index
	node.add_to_group(group)
	_level.add_child(node)
	return node


func _scene(title: String) -> PackedScene:
	var node := Node3D.new()
	node.name = title
	node.position = Vector3.UP
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
