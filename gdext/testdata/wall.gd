extends "scenario.gd"
## One player watches another walk up to the wall of wall_test.go, lie down and turn round.


func _play() -> void:
	var client: NetClient = new_client()
	var other: NetClient = new_client()
	await join_and_spawn(client)
	await join_and_spawn(other)
	var seen: NetPlayer = await sight(client, other)
	expect(seen.wall_distance == 1.5, "no wall near, not one at %f" % seen.wall_distance)

	await hold(other, Vector2.UP, Vector3.ZERO, 0, func() -> bool: return seen.position.z < 0.38)
	expect(absf(seen.wall_distance - 0.36) < 0.03, "the wall at the body, not at %f" % seen.wall_distance)

	await hold(other, Vector2.ZERO, Vector3.ZERO, NetClient.Buttons.PRONE, func() -> bool: return seen.stance == NetPlayer.Stance.PRONE)
	await hold(other, Vector2.ZERO, Vector3(0.0, 3.0, 0.0), NetClient.Buttons.PRONE,
		func() -> bool: return absf(angle_difference(seen.aim.y, 3.0)) < 0.02)
	var heels: Vector3 = seen.transform * Vector3(0.0, 0.0, 1.35)
	expect(seen.stance == NetPlayer.Stance.PRONE and heels.z > 0.0, "the heels before the wall, not at %s" % heels)
