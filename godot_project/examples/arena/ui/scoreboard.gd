extends Control
## The table of frags, while Tab is held and when the match is over.

const OWN := Color(1.0, 0.8, 0.3)

@export var client: NetClient

@onready var _title: Label = %Title
## Its first row is the heading.
@onready var _table: GridContainer = %Table


func _process(_delta: float) -> void:
	var state: NetMatch = client.match_state
	var is_over: bool = state.phase == NetMatch.Phase.RESULTS
	visible = is_over or Input.is_action_pressed(&"arena_scores")
	if not visible:
		return
	if not is_over:
		_title.text = "Scores"
	else:
		_title.text = "%s wins" % state.winner_name if state.winner_name else "A draw"
	var players: Array[NetPlayer] = client.get_players()
	players.sort_custom(_ranks_higher)
	_set_rows(players.size() + 1)
	for rank: int in players.size():
		var player: NetPlayer = players[rank]
		var cells: Array[String] = [player.player_name, str(player.score), str(player.deaths)]
		for column: int in cells.size():
			var cell: Label = _table.get_child((rank + 1) * _table.columns + column)
			cell.text = cells[column]
			cell.modulate = OWN if player == client.local_player else Color.WHITE


func _set_rows(count: int) -> void:
	while _table.get_child_count() < count * _table.columns:
		_table.add_child(_table.get_child(_table.get_child_count() % _table.columns).duplicate())
	while _table.get_child_count() > count * _table.columns:
		_table.get_child(-1).free()


static func _ranks_higher(a: NetPlayer, b: NetPlayer) -> bool:
	return a.score > b.score if a.score != b.score else a.id < b.id
