extends "scenario.gd"
## Medians decide, so a frame that a busy machine delays changes nothing.

const WALK_MPS: float = 4.5


func _play() -> void:
	var client := NetClient.new()
	client.server_address = "127.0.0.1:%d" % port
	root.add_child(client)
	await client.spawned
	var watcher: NetClient = new_client()
	await join_and_spawn(watcher)
	var seen: NetPlayer = await sight(watcher, client)
	var player: NetLocalPlayer = client.local_player

	var way: Key = KEY_A
	for rate: int in [30, 60, 144]:
		Engine.max_fps = rate
		way = KEY_A if way == KEY_D else KEY_D
		key(way, true)
		await until(func() -> bool: return absf(seen.velocity.length() - WALK_MPS) < 0.1)
		for speed: float in await _median_speeds([root.get_camera_3d(), seen], rate):
			expect(absf(speed / WALK_MPS - 1.0) < 0.12, "at %d fps, steps that make %s m/s, not %s" % [rate, WALK_MPS, speed])
		key(way, false)
		await until(func() -> bool: return seen.velocity == Vector3.ZERO and player.on_floor)

		print("tapping at ", rate)
		tap(KEY_SPACE)
		await until(func() -> bool: return not player.on_floor)
		await until(func() -> bool: return player.on_floor)


# A node that moved only on ticks would stand still in most frames at 144 fps.
func _median_speeds(nodes: Array[Node3D], count: int) -> Array:
	var probe := Probe.new()
	probe.nodes = nodes
	root.add_child(probe)
	await frames(count)
	var medians: Array = nodes.map(func(node: Node3D) -> float:
		probe.speeds[node].sort()
		return probe.speeds[node][probe.speeds[node].size() / 2])
	probe.free()
	return medians


class Probe extends Node:
	var nodes: Array[Node3D]
	var speeds: Dictionary = {}
	var _places: Dictionary = {}
	var _at: int = 0

	func _process(_delta: float) -> void:
		var now: int = Time.get_ticks_usec()
		for node: Node3D in nodes:
			if _at != 0:
				speeds.get_or_add(node, []).append(node.position.distance_to(_places[node]) * 1e6 / (now - _at))
			_places[node] = node.position
		_at = now
