## Reads the state of the library's mechanics. A server may have any of them switched off, so each has a value for that.


static func has(client: NetClient, field: StringName) -> bool:
	return field in client.declaration.get_player_fields()


static func number(client: NetClient, player: NetPlayer, field: StringName) -> float:
	return player.get_field(field, 0.0) if has(client, field) else 0.0


static func flag(client: NetClient, player: NetPlayer, field: StringName) -> bool:
	return player.get_field(field, false) if has(client, field) else false


static func is_downed(client: NetClient, player: NetPlayer) -> bool:
	return player.alive and flag(client, player, &"downed.is_downed")


## Returns whether the local player's hands are busy with a bandage or a revive.
static func is_giving_aid(client: NetClient) -> bool:
	var player: NetPlayer = client.local_player
	return number(client, player, &"bleeding.progress") > 0.0 or number(client, player, &"downed.progress") > 0.0
