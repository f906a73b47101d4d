extends "scenario.gd"
## Times the NetClient in each frame: alone, and from before the first node to after the engine has
## passed on their transforms. Nothing else is in the tree.

const FRAMES: int = 600


func _play() -> void:
	var client := NetClient.new()
	client.server_address = "127.0.0.1:%d" % port
	client.capture_mouse = false
	if "scenes" in OS.get_cmdline_user_args():
		client.player_scene = _soldier()
	root.add_child(client)
	await client.spawned
	print("joined")
	await until(func() -> bool: return client.get_stats()["players_in_view"] == 127 and client.get_players().size() == 128)
	await pause(1.0)

	var shots: Array[int] = [0]
	client.shot_fired.connect(func(_id: int, _from: Vector3, _to: Vector3) -> void: shots[0] += 1)
	var usec: Array[int] = []
	var own_ms: Array[float] = []
	var fewest: float = INF
	for frame: int in FRAMES:
		await process_frame
		var timer: SceneTreeTimer = create_timer(0.0)
		var started: int = Time.get_ticks_usec()
		await timer.timeout
		usec.append(Time.get_ticks_usec() - started)
		own_ms.append(client.get_stats()["frame_ms"])
		fewest = minf(fewest, client.get_stats()["players_in_view"])
	usec.sort()
	own_ms.sort()
	print("measured: %f %f %d %d %d" % [own_ms[FRAMES / 2], own_ms[FRAMES * 95 / 100], usec[FRAMES / 2], fewest, shots[0]])


func _soldier() -> PackedScene:
	var body := Node3D.new()
	body.name = "Soldier"
	for mesh: Mesh in [CapsuleMesh.new(), SphereMesh.new(), BoxMesh.new()]:
		var limb := MeshInstance3D.new()
		limb.mesh = mesh
		body.add_child(limb)
		limb.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene
