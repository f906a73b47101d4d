extends "res://ui/view.gd"
## The last few kills, with what dealt each, and the revives that the player sees.

const MAX_ROWS: int = 6
const ROW_SECONDS: float = 6.0
const DETAIL_COLOR := Color(0.7, 0.7, 0.7)
const HEAD_COLOR := Color(1.0, 0.7, 0.35)


func _ready() -> void:
	client.player_killed.connect(_on_player_killed)
	client.get_event(&"downed.revived").connect(_on_revived)
	client.connected_to_server.connect(trim.bind(self, 0))


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var row: Control = _add_entry()
	if attacker_id == 0 or attacker_id == victim_id:
		_add_name(row, victim_id)
		add_label(row, "died")
	else:
		_add_name(row, attacker_id)
		add_label(row, "killed")
		_add_name(row, victim_id)
	if describe_damage():
		add_label(row, describe_damage(), HEAD_COLOR if client.last_damage.zone == NetDamage.Zone.HEAD else DETAIL_COLOR)


func _on_revived(reviver_id: int, patient_id: int) -> void:
	var row: Control = _add_entry()
	_add_name(row, reviver_id)
	add_label(row, "revived", SQUAD_COLOR)
	_add_name(row, patient_id)


func _add_entry() -> Control:
	var row: Control = add_row(self)
	var plate: Control = row.get_parent()
	plate.size_flags_horizontal = SIZE_SHRINK_END
	plate.create_tween().tween_callback(plate.queue_free).set_delay(ROW_SECONDS)
	trim(self, MAX_ROWS)
	return row


func _add_name(row: Node, id: int) -> void:
	add_label(row, name_of(id), Color.GOLD if id == client.local_player.id else color_of(id))
