extends "res://ui/view.gd"
## The lobby's panel: the server list, quick play, the party, the leaderboard and the account. It is shown beside
## the menu when there is a lobby and no match, and uses the menu's name and password.

const Account := preload("res://ui/account.gd")
const Party := preload("res://ui/party.gd")

## Each column's title and width. The first takes what is left.
const COLUMNS: Dictionary[String, int] = {"Server": 0, "Map": 90, "Mode": 105, "Region": 75, "Players": 105}
const BEST_COUNT: int = 5
const BEST_FIGURES: Array[String] = ["matches", "wins", "kills", "score"]
const TITLE_COLOR := Color(1.0, 0.87, 0.5)

@export var lobby: NetLobby

## Counts refreshes, so that one which a later refresh has replaced shows nothing.
var _refreshes: int = 0
var _summary: String = ""
var _failure: String = ""

@onready var _play: Button = %Play
@onready var _region: LineEdit = %Region
@onready var _mode: LineEdit = %Mode
@onready var _status: Label = %Status
@onready var _servers: Tree = %Servers
@onready var _join: Button = %Join
@onready var _best: GridContainer = %Best


func _ready() -> void:
	set_columns(_servers, COLUMNS)
	(%Party as Party).attach(lobby)
	var account: Account = %Account
	account.attach(lobby)
	account.reported.connect(func(text: String) -> void: _summary = text)
	account.deleted.connect(_forget_player)
	_play.pressed.connect(_play_or_cancel)
	_region.text_changed.connect(func(text: String) -> void: lobby.region = text.strip_edges())
	_mode.text_changed.connect(func(text: String) -> void: lobby.mode = text.strip_edges())
	_region.text_submitted.connect(_refresh.unbind(1))
	_mode.text_submitted.connect(_refresh.unbind(1))
	_servers.item_activated.connect(_join_selected)
	_join.pressed.connect(_join_selected)
	(%Refresh as Button).pressed.connect(_refresh)
	(%Close as Button).pressed.connect(close)
	lobby.failed.connect(func(reason: String) -> void: _failure = reason)


func _process(_delta: float) -> void:
	var wanted: bool = not lobby.url.is_empty() and client.get_state() == NetClient.State.DISCONNECTED
	if wanted and not visible:
		open()
	visible = wanted
	if not visible:
		return
	var status: String = lobby.get_status()
	_status.text = status if status else _summary
	_status.modulate = FAILURE_COLOR if status and status == _failure else Color.WHITE
	var members: Array[Dictionary] = lobby.get_party_members()
	var following: bool = not members.is_empty() and members[0]["id"] != lobby.get_player_id()
	_play.disabled = following
	_play.text = "The leader chooses" if following else "Cancel" if lobby.is_searching() else "Quick play"
	_join.disabled = following or _servers.get_selected() == null


func _shortcut_input(event: InputEvent) -> void:
	if visible and event.is_action_pressed(&"demo_menu") and lobby.is_searching():
		lobby.cancel()
		get_viewport().set_input_as_handled()


func open() -> void:
	show()
	# A player who was just disconnected may still be pressing keys, and Space must not start a search.
	_servers.grab_focus()
	_refresh()


func close() -> void:
	if not visible:
		return
	lobby.cancel()
	lobby.url = ""
	find_next_valid_focus().grab_focus()


func _forget_player() -> void:
	_refreshes += 1
	_show_best([], {})


func _play_or_cancel() -> void:
	if lobby.is_searching():
		lobby.cancel()
	else:
		lobby.quick_play()


func _join_selected() -> void:
	if not _join.disabled:
		lobby.join_server(_selected_id())


func _selected_id() -> String:
	return str(_servers.get_selected().get_metadata(0)) if _servers.get_selected() else ""


func _refresh() -> void:
	_refreshes += 1
	var refresh: int = _refreshes
	_summary = "Asking the lobby…"
	var answered: bool = await lobby.save_profile()
	var servers: Array[Dictionary] = []
	var best: Array[Dictionary] = []
	var own: Dictionary = {}
	if answered and refresh == _refreshes:
		own = await lobby.fetch_stats()
	if own and refresh == _refreshes:
		best = await lobby.fetch_leaderboard("score", BEST_COUNT)
		servers = await lobby.fetch_servers()
	if refresh == _refreshes:
		_show_servers(servers)
		_show_best(best, own)


func _show_servers(servers: Array[Dictionary]) -> void:
	var selected: String = _selected_id()
	servers.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return [-a["players"], a["name"]] < [-b["players"], b["name"]])
	_servers.clear()
	var root: TreeItem = _servers.create_item()
	for server: Dictionary in servers:
		var row: TreeItem = root.create_child()
		var title: String = ("Locked: %s" if server["locked"] else "%s") % server["name"]
		var players: String = "%d/%d" % [server["players"], server["capacity"]]
		if server.get("queued", 0) > 0:
			players += " +%d" % server["queued"]
			row.set_tooltip_text(COLUMNS.size() - 1, "%d wait in its queue" % server["queued"])
		row.set_tooltip_text(0, "%s\n%s" % [title, "Has voice chat" if server.get("voice", false) else "No voice chat"])
		var cells: Array[String] = [title, server["map"], server["mode"], server["region"], players]
		for column: int in cells.size():
			row.set_text(column, cells[column])
			row.set_auto_translate_mode(column, AUTO_TRANSLATE_MODE_DISABLED)
		row.set_metadata(0, server["id"])
		if server["id"] == selected or _servers.get_selected() == null:
			row.select(0)
	_summary = "%d %s for this version of the game." % [servers.size(), "server" if servers.size() == 1 else "servers"]


func _show_best(best: Array[Dictionary], own: Dictionary) -> void:
	trim(_best, 0)
	if own.is_empty():
		return
	_add_line(["", "Best players"] + BEST_FIGURES.map(func(figure: String) -> String: return figure.capitalize()), TITLE_COLOR)
	var ranked: bool = best.any(func(stats: Dictionary) -> bool: return stats["id"] == own["id"])
	for stats: Dictionary in best + ([] if ranked else [own]):
		var color: Color = SQUAD_COLOR if stats["id"] == own["id"] else Color.WHITE
		_add_line([stats.get("rank", ""), stats["name"]] + BEST_FIGURES.map(func(figure: String) -> int: return stats[figure]), color)


func _add_line(cells: Array, color: Color) -> void:
	for column: int in cells.size():
		var label: Label = add_label(_best, str(cells[column]), color)
		label.add_theme_font_size_override(&"font_size", 14)
		if column == 1:
			label.size_flags_horizontal = SIZE_EXPAND_FILL
			label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		else:
			label.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
