extends VBoxContainer
## One team's table on the scoreboard, or everyone's in a free-for-all. A large one gets more lists of smaller type.

const View := preload("res://ui/view.gd")

const LIST_WIDTH: float = 270.0
const HEADINGS: PackedStringArray = ["Name", "Score", "Kills", "Deaths"]
const SQUAD_HEADING: String = "Sq."

var _client: NetClient
var _has_squads: bool = false
var _max_lists: int = 2
var _list_length: int = 32

@onready var _title: Label = $Title
@onready var _lists: Control = $Columns


## Says how many lists may stand side by side, and how many players fit in each.
func set_room(lists: int, list_length: int) -> void:
	_max_lists = lists
	_list_length = list_length


## Takes the players in the order to list them. If they do not all fit, the local player still does.
func show_team(client: NetClient, team: int, color: Color, players: Array[NetPlayer]) -> void:
	_client = client
	_has_squads = not client.match_state.get_squads(team).is_empty()
	var is_solo: bool = team == NetPlayer.SOLO
	_title.text = "Free-for-all" if is_solo else "%s   %d" % [client.match_state.get_team_name(team), client.match_state.get_score(team)]
	_title.self_modulate = color
	_title.add_theme_font_size_override(&"font_size", 24 if _list_length > 8 else 16)
	# Each player's place in the order.
	var listed: Array = range(mini(players.size(), _max_lists * _list_length))
	var own_place: int = players.find(client.local_player)
	if own_place >= listed.size():
		listed[-1] = own_place
	var count: int = maxi(ceili(listed.size() / float(_list_length)), 1)
	var length: int = ceili(listed.size() / float(count))
	var font_size: int = 12 if listed.size() * 2 > _list_length else 18 if _max_lists > 1 else 14
	custom_minimum_size.x = LIST_WIDTH * maxi(count, mini(_max_lists, 2))
	View.trim(_lists, count)
	for i: int in count:
		_fill(_list(i), players, listed.slice(i * length, (i + 1) * length), color, font_size)


func _list(index: int) -> GridContainer:
	if index == _lists.get_child_count():
		var grid := GridContainer.new()
		grid.size_flags_horizontal = SIZE_EXPAND_FILL
		grid.mouse_filter = MOUSE_FILTER_IGNORE
		grid.add_theme_constant_override(&"h_separation", 10)
		grid.add_theme_constant_override(&"v_separation", 0)
		_lists.add_child(grid)
	return _lists.get_child(index)


func _fill(grid: GridContainer, players: Array[NetPlayer], places: Array, color: Color, font_size: int) -> void:
	var headings: PackedStringArray = HEADINGS + PackedStringArray([SQUAD_HEADING] if _has_squads else [])
	var own_squad: int = _client.match_state.get_squad_of(_client.local_player)
	grid.columns = headings.size()
	View.trim(grid, (places.size() + 1) * headings.size())
	_set_row(grid, 0, headings, Color.GRAY, font_size)
	for i: int in places.size():
		var player: NetPlayer = players[places[i]]
		var title: String = "%d.  %s" % [places[i] + 1, player.player_name] if player.team == NetPlayer.SOLO else player.player_name
		var cells: PackedStringArray = [title, str(player.score), str(player.kills), str(player.deaths)]
		var squad: int = _client.match_state.get_squad_of(player)
		if _has_squads:
			cells.append(str(squad) if squad > 0 else "")
		var is_squadmate: bool = squad > 0 and squad == own_squad and player.is_teammate(_client.local_player)
		var tint: Color = View.SQUAD_COLOR if is_squadmate else color.lightened(0.5)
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
