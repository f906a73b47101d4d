extends VBoxContainer
## One team's half of the scoreboard. A large team gets two columns of smaller type.

const View := preload("res://ui/view.gd")

const ROWS_AT_FULL_SIZE: int = 16
const ROWS_IN_A_COLUMN: int = 32
const HEADINGS: PackedStringArray = ["Name", "Score", "Kills", "Deaths"]
const SQUAD_HEADING: String = "Sq."

var _client: NetClient
var _has_squads: bool = false

@onready var _title: Label = $Title
@onready var _columns: Array[GridContainer] = [$Columns/First, $Columns/Second]


## Takes the players in the order to list them. If they do not all fit, the local player still does.
func show_team(client: NetClient, team: int, color: Color, players: Array[NetPlayer]) -> void:
	_client = client
	_has_squads = not client.match_state.get_squads(team).is_empty()
	_title.text = "%s   %d" % [View.TEAM_NAMES[team], client.match_state.get_score(team)]
	_title.self_modulate = color
	var listed: Array[NetPlayer] = players.slice(0, _columns.size() * ROWS_IN_A_COLUMN)
	if players.find(client.local_player) >= listed.size():
		listed[-1] = client.local_player
	var font_size: int = 18 if listed.size() <= ROWS_AT_FULL_SIZE else 12
	_fill(_columns[0], listed.slice(0, ROWS_IN_A_COLUMN), color, font_size)
	_fill(_columns[1], listed.slice(ROWS_IN_A_COLUMN), color, font_size)
	_columns[1].visible = listed.size() > ROWS_IN_A_COLUMN


func _fill(grid: GridContainer, players: Array[NetPlayer], color: Color, font_size: int) -> void:
	var headings: PackedStringArray = HEADINGS + PackedStringArray([SQUAD_HEADING] if _has_squads else [])
	var own_squad: int = _client.match_state.get_squad_of(_client.local_player)
	grid.columns = headings.size()
	View.trim(grid, (players.size() + 1) * headings.size())
	_set_row(grid, 0, headings, Color.GRAY, font_size)
	for i: int in players.size():
		var player: NetPlayer = players[i]
		var cells: PackedStringArray = [player.player_name, str(player.score), str(player.kills), str(player.deaths)]
		var squad: int = _client.match_state.get_squad_of(player)
		if _has_squads:
			cells.append(str(squad) if squad > 0 else "")
		var tint: Color = View.SQUAD_COLOR if squad > 0 and squad == own_squad and player.team == _client.local_player.team else color.lightened(0.5)
		_set_row(grid, i + 1, cells, Color.GOLD if player is NetLocalPlayer else tint, font_size)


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
