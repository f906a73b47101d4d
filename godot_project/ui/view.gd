extends Control
## The base of every scene that shows a part of the match.
##
## Names and chat are other people's text. They go in Labels, which read no markup.

const Actions := preload("res://addons/salient/client/actions.gd")
const Mechanics := preload("res://game/mechanics.gd")

const CAUSES: Dictionary[int, String] = {
	NetDamage.Cause.BLAST: "Blast", NetDamage.Cause.FALL: "Fall", NetDamage.Cause.VEHICLE: "Vehicle",
	NetDamage.Cause.DROWNING: "Drowned", NetDamage.Cause.MELEE: "Melee",
}
const FAILURE_COLOR := Color(1.0, 0.6, 0.5)
const SQUAD_COLOR := Color(0.55, 1.0, 0.5)

@export var client: NetClient


func name_of(player_id: int) -> String:
	var player: NetPlayer = client.get_player(player_id)
	return player.player_name if player else "Someone"


## Returns the server's name for a team, which its lines of chat use too.
func team_name(team: int) -> String:
	return "Free-for-all" if team == NetPlayer.SOLO else client.match_state.get_team_name(team)


## Returns a team's colour, light enough for text.
func color_of_team(team: int) -> Color:
	return client.get_team_color(team).lightened(0.4)


func color_of(player_id: int) -> Color:
	var player: NetPlayer = client.get_player(player_id)
	return color_of_team(player.team if player else 0)


## Returns the loadout of the next life.
func next_loadout() -> String:
	var names: PackedStringArray = client.get_loadout_names()
	return "" if names.is_empty() else names[maxi(names.find(client.loadout), 0)]


func is_playing() -> bool:
	return client.get_state() == NetClient.State.CONNECTED


## Returns whether the local player is where they can use a weapon.
func can_shoot(player: NetLocalPlayer) -> bool:
	if player.vehicle_id != 0:
		return player.on_gun or player.seat != 0 and not player.enclosed
	return not player.swimming and not Mechanics.is_downed(client, player)


func is_over() -> bool:
	return client.match_state.phase == NetMatch.Phase.RESULTS


func describe_result() -> String:
	var state: NetMatch = client.match_state
	if state.winner_id != 0:
		return "You win" if state.winner_id == client.local_player.id and client is not NetReplay else "%s wins" % state.winner_name
	return "%s wins" % team_name(state.winner) if state.winner != 0 else "A draw"


func color_of_result() -> Color:
	var state: NetMatch = client.match_state
	return color_of(state.winner_id) if state.winner_id != 0 else color_of_team(state.winner)


## Says what dealt the latest kill, such as "Rifle, head shot", or nothing.
func describe_damage() -> String:
	var damage: NetDamage = client.last_damage
	var text: String = damage.weapon.capitalize() if damage.weapon else CAUSES.get(damage.cause, "")
	return text + ", head shot" if text and damage.zone == NetDamage.Zone.HEAD else text


## Returns the match's teams, with the highest score first.
func teams_by_score() -> Array[int]:
	var state: NetMatch = client.match_state
	var teams: Array[int] = []
	teams.assign(range(1, state.team_count + 1))
	teams.sort_custom(func(a: int, b: int) -> bool: return [-state.get_score(a), a] < [-state.get_score(b), b])
	return teams


## Returns everyone in the match, the best first.
func players_by_score() -> Array[NetPlayer]:
	var ranks: Array = client.get_players().map(func(player: NetPlayer) -> Array: return [-player.score, player.deaths, player.id])
	ranks.sort()
	var players: Array[NetPlayer] = []
	for rank: Array in ranks:
		var id: int = rank[-1]
		players.append(client.get_player(id))
	return players


## Returns the ids in the local player's squad, leader first.
func own_squad() -> PackedInt64Array:
	var number: int = client.match_state.get_squad_of(client.local_player)
	return client.match_state.get_squads(client.local_player.team)[number - 1] if number > 0 else PackedInt64Array()


## Returns the local team's task at a sector: "Attack", "Defend" or nothing.
func task_at(sector: NetSector) -> String:
	var team: int = client.local_player.team
	if sector.is_open_to(team):
		return "Attack"
	return "Defend" if sector.owner_team == team and sector.is_open_to(3 - team) else ""


## Draws outlined text with its baseline at a point. Anchor is the share of its width to the left of that
## point.
func write(at: Vector2, text: String, font_size: int, color: Color = Color.WHITE, anchor: float = 0.5) -> void:
	var font: Font = get_theme_default_font()
	at.x -= font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size).x * anchor
	draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, 4, Color(0.0, 0.0, 0.0, 0.75 * color.a))
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, font_size, color)


## Draws the cross that marks a downed teammate.
func draw_cross(at: Vector2, radius: float) -> void:
	draw_circle(at, radius * 1.4, Color.WHITE)
	for arm: Vector2 in [Vector2(radius, 0.0), Vector2(0.0, radius)]:
		draw_line(at - arm, at + arm, Color.RED, radius * 0.7)


static func minutes(seconds: int) -> String:
	return "%d:%02d" % [floori(seconds / 60.0), seconds % 60]


## Adds a label that is never auto-translated, or a player's name or chat could select one of the game's own
## strings.
static func add_label(parent: Node, text: String, color: Color = Color.WHITE) -> Label:
	var label := Label.new()
	label.text = text
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.add_theme_color_override(&"font_color", color)
	parent.add_child(label)
	return label


## Adds a dark plate to a list, and returns the row on it.
static func add_row(list: Node) -> Control:
	var plate := PanelContainer.new()
	plate.theme_type_variation = &"Plate"
	plate.mouse_filter = MOUSE_FILTER_IGNORE
	var row := HBoxContainer.new()
	row.mouse_filter = MOUSE_FILTER_IGNORE
	row.add_theme_constant_override(&"separation", 8)
	plate.add_child(row)
	list.add_child(plate)
	return row


## Gives a list its columns, by their titles and widths. The first takes what is left.
static func set_columns(list: Tree, widths: Dictionary[String, int]) -> void:
	for column: int in widths.size():
		var title: String = widths.keys()[column]
		list.set_column_title(column, title)
		list.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		list.set_column_custom_minimum_width(column, widths[title])
		list.set_column_expand(column, column == 0)
		list.set_column_clip_content(column, true)


## Frees the first children of a list, until it has no more than count.
static func trim(list: Node, count: int) -> void:
	while list.get_child_count() > count:
		var oldest: Node = list.get_child(0)
		list.remove_child(oldest)
		oldest.queue_free()
