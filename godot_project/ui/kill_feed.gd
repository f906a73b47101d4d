extends "res://ui/view.gd"
## The last few kills.

const MAX_ROWS: int = 6
const ROW_SECONDS: float = 6.0
const DETAIL_COLOR := Color(0.7, 0.7, 0.7)


func _ready() -> void:
	client.player_killed.connect(_on_player_killed)
	client.connected_to_server.connect(trim.bind(self, 0))


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var row: Control = add_row(self)
	var plate: Control = row.get_parent()
	plate.size_flags_horizontal = SIZE_SHRINK_END
	if attacker_id == 0 or attacker_id == victim_id:
		_add_name(row, victim_id)
		add_label(row, "died")
	else:
		_add_name(row, attacker_id)
		add_label(row, "killed")
		_add_name(row, victim_id)
	if describe_damage():
		add_label(row, describe_damage(), DETAIL_COLOR)
	plate.create_tween().tween_callback(plate.queue_free).set_delay(ROW_SECONDS)
	trim(self, MAX_ROWS)


func _add_name(row: Node, id: int) -> void:
	add_label(row, name_of(id), Color.GOLD if id == client.local_player.id else color_of(id))
