extends "scenario.gd"
## A player with the default controls rides the turning deck of carrier_test.go.


func _play() -> void:
	var client: NetClient = new_client()
	client.controls_enabled = true
	await join_and_spawn(client)
	var player: NetLocalPlayer = client.local_player
	await until(func() -> bool: return entity_of(client, "deck") != null)
	var deck: NetEntity = entity_of(client, "deck")
	await pause(0.3)
	var first_yaw: float = deck.rotation.y
	var facing: float = client.look.y - first_yaw
	await until(func() -> bool: return absf(angle_difference(first_yaw, deck.rotation.y)) > 0.8)
	var drift: float = angle_difference(facing, client.look.y - deck.rotation.y)
	expect(absf(drift) < 0.1, "the aim to turn with the deck, but it is off by %f" % drift)
	expect(player.carrier_id == deck.id, "the deck as the carrier")

	tap(KEY_Z)
	await until(func() -> bool: return player.stance == NetPlayer.Stance.PRONE)
	client.controls_enabled = false
	await pause(1.5)
	expect(player.stance == NetPlayer.Stance.PRONE, "to stay down when the controls are turned off")
