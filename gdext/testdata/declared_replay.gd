extends "scenario.gd"
## Plays the recording of declared.gd in a build that knows nothing of its game.

const EveryType := preload("every_type.gd")


func _play() -> void:
	var replay := NetReplay.new()
	var heard: Array = []
	expect(replay.declaration.game_name == "salient", "the built-in game")
	replay.get_event(&"dashed").connect(func(_id: int) -> void: heard.append("dash"))
	replay.get_event(&"pinged").connect(func(_id: int, count: int, way: Vector3) -> void: heard.append([count, way]))
	replay.entity_appeared.connect(func(entity: NetEntity) -> void:
		if entity.kind_name == &"beacon":
			heard.append(entity.get_field(&"code"))
			var owner: NetPlayer = replay.get_player(entity.owner_id)
			expect(EveryType.differences(owner).is_empty(), "every type; %s" % [EveryType.differences(owner)]))
	replay.speed = 4.0
	root.add_child(replay)
	await replay.finished
	expect(heard.size() == 3 and "dash" in heard and 42 in heard and [1, Vector3(1.0, 2.0, 3.0)] in heard, "each once, not %s" % [heard])
	expect(replay.get_rule(&"dash.recharge_s") == 5.0 and replay.match_state.get_field(&"round.number") == 7, "the rules and the match's state")
