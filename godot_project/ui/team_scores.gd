extends VBoxContainer
## One team's half of the scoreboard. A large team gets two columns of smaller type.

const View := preload("res://ui/view.gd")

const ROWS_AT_FULL_SIZE: int = 16
const ROWS_IN_A_COLUMN: int = 32
const HEADINGS: PackedStringArray = ["Name", "Score", "Kills", "Deaths"]

@onready var _title: Label = $Title
@onready var _columns: Array[GridContainer] = [$Columns/First, $Columns/Second]


## Takes the players in the order to list them.
func show_team(team_name: String, color: Color, players: Array[NetPlayer]) -> void:
	var total: int = 0
	for player: NetPlayer in players:
		total += player.score
	_title.text = "%s   %d" % [team_name, total]
	_title.self_modulate = color
	var split: int = maxi(ROWS_IN_A_COLUMN, ceili(players.size() / 2.0))
	var font_size: int = 18 if players.size() <= ROWS_AT_FULL_SIZE else 12
	_fill(_columns[0], players.slice(0, split), color, font_size)
	_fill(_columns[1], players.slice(split), color, font_size)
	_columns[1].visible = players.size() > split


func _fill(grid: GridContainer, players: Array[NetPlayer], color: Color, font_size: int) -> void:
	View.trim(grid, (players.size() + 1) * HEADINGS.size())
	_set_row(grid, 0, HEADINGS, Color.GRAY, font_size)
	for i: int in players.size():
		var player: NetPlayer = players[i]
		var cells: PackedStringArray = [player.player_name, str(player.score), str(player.kills), str(player.deaths)]
		_set_row(grid, i + 1, cells, Color.GOLD if player is NetLocalPlayer else color.lightened(0.5), font_size)


func _set_row(grid: GridContainer, row: int, cells: PackedStringArray, color: Color, font_size: int) -> void:
	for column: int in cells.size():
		var index: int = row * cells.size() + column
		var cell: Label = grid.get_child(index) if index < grid.get_child_count() else View.add_label(grid, "")
		cell.text = cells[column]
		cell.self_modulate = color
		cell.horizontal_alignment = HORIZONTAL_ALIGNMENT_LEFT if column == 0 else HORIZONTAL_ALIGNMENT_RIGHT
		cell.size_flags_horizontal = SIZE_EXPAND_FILL if column == 0 else SIZE_FILL
		cell.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS if column == 0 else TextServer.OVERRUN_NO_TRIMMING
		if cell.get_theme_font_size(&"font_size") != font_size:
			cell.add_theme_font_size_override(&"font_size", font_size)
