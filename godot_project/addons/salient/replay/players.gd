extends "../client/players.gd"
## The players of a replay. The followed player acts as the local one. If there is none, the local row is in
## team 0.

var _teams := PackedInt32Array()


func update(events: Array, ids: PackedInt64Array, numbers: PackedInt32Array, vectors: PackedVector3Array) -> void:
	if local.id != 0 and local.id != ids[0]:
		by_id.erase(local.id)
		if local.team != 0:
			_add_player(local.id)
	if numbers[0] != 0:
		var aim: Vector3 = vectors[ids.size()]
		_client.look = Vector2(aim.x, aim.y)
	super(events, ids, numbers, vectors)
	local.visible = local.team != 0
	if _teams != table.teams:
		_teams = table.teams
		for row: int in _shown.size():
			if _shown[row] != null:
				_shown[row].team = _teams[row]
