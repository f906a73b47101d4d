extends "res://ui/view.gd"
## The servers on the local network, beside the menu. It uses the menu's name and password.

signal join_requested(address: String)

const Menu := preload("res://ui/menu.gd")

## Each column's title and width. The first takes what is left.
const COLUMNS: Dictionary[String, int] = {"Server": 0, "Map": 90, "Mode": 115, "Players": 80, "Ping": 70}

@export var menu: Menu

@onready var _browser: NetBrowser = $NetBrowser
@onready var _rescan: Timer = $Rescan
@onready var _status: Label = %Status
@onready var _servers: Tree = %Servers
@onready var _join: Button = %Join


func _ready() -> void:
	set_columns(_servers, COLUMNS)
	_browser.scan_finished.connect(_show_servers)
	_rescan.timeout.connect(_browser.scan_lan)
	_servers.item_activated.connect(_join_selected)
	_join.pressed.connect(_join_selected)


func _process(_delta: float) -> void:
	visible = menu.shows_lan()
	if not visible:
		_rescan.stop()
		return
	if _rescan.is_stopped():
		_rescan.start()
		_browser.scan_lan()
	var server: NetServerInfo = _selected()
	_join.disabled = server == null or not server.can_join
	_status.text = _describe(server)


func _describe(server: NetServerInfo) -> String:
	if server == null:
		return "Looking for games on the local network…"
	if server.problem:
		return server.problem
	return "Type its password in the menu." if server.has_password and client.password.is_empty() else server.address


func _selected() -> NetServerInfo:
	return _servers.get_selected().get_metadata(0) if _servers.get_selected() else null


func _join_selected() -> void:
	if not _join.disabled:
		join_requested.emit(_selected().address)


func _show_servers(servers: Array[NetServerInfo]) -> void:
	var selected: String = _selected().address if _selected() else ""
	_servers.clear()
	var root: TreeItem = _servers.create_item()
	for server: NetServerInfo in servers:
		var row: TreeItem = root.create_child()
		var cells: Array[String] = [
			("Locked: %s" if server.has_password else "%s") % server.server_name, server.map, server.mode,
			"%d/%d" % [server.players, server.max_players], "%d ms" % ceili(server.round_trip_ms),
		]
		for column: int in cells.size():
			row.set_text(column, cells[column])
			row.set_auto_translate_mode(column, AUTO_TRANSLATE_MODE_DISABLED)
			if not server.can_join:
				row.set_custom_color(column, Color.GRAY)
		row.set_metadata(0, server)
		if server.address == selected or _servers.get_selected() == null:
			row.select(0)
