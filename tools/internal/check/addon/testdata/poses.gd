extends SceneTree
## Moves and breaks the fixtures of nodes.tscn as NetClient does.


func _initialize():
	var level = load("res://nodes.tscn").instantiate()
	root.add_child(level)
	await process_frame
	level.get_node("Gate")._salient_fixture_index()
	level.get_node("Bridge").free()
	for group in ["_salient_movers", "_salient_destructibles"]:
		for node in get_nodes_in_group(group):
			print(group, " ", node.name, " ", node._salient_fixture_index())

	var door = level.get_node("Mirror/Room/Inner")
	var before = door._salient_marker()
	var closed = Transform3D(Basis(), Vector3(0, 2.2, 2))
	var rest = door.global_transform
	door._salient_show_pose(closed)
	print("closed stays ", door.global_transform.is_equal_approx(rest))
	door._salient_show_pose(Transform3D(Basis(Vector3.UP, PI / 2), Vector3(1, 2, 3)))
	print("corner ", (door.global_transform * Vector3(0.5, 0, 0)).snappedf(0.01))
	print("bakes closed ", door._salient_marker() == before)

	var wall = level.get_node("Wall")
	wall.standing_changed.connect(func(standing): print("standing ", standing, " ", wall.visible))
	for standing in [true, false, false, true]:
		wall._salient_show_standing(standing)
	quit()
