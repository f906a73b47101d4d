extends "res://ui/view.gd"
## Starts a server for friends, beside the menu. While that runs, it shows the addresses and the players.

## The server runs, and the player is to join it.
signal join_requested

const Menu := preload("res://ui/menu.gd")

## These are built into every server.
const BUILT_IN_MAPS: Array[String] = ["valley"]
const FIRST_MODE: String = "warfare"

@export var menu: Menu

var _hosting: NetHosting
var _fetching: bool = false

@onready var _status: Label = %Status
@onready var _name: LineEdit = %ServerName
@onready var _password: LineEdit = %ServerPassword
@onready var _map: OptionButton = %Map
@onready var _mode: OptionButton = %HostMode
@onready var _bots: SpinBox = %HostBots
@onready var _port: SpinBox = %Port
@onready var _access: OptionButton = %Access
@onready var _start: Button = %StartHosting
@onready var _addresses: Label = %Addresses
@onready var _copy: Button = %Copy
@onready var _players: ItemList = %Players
@onready var _next_map: OptionButton = %NextMap


func _ready() -> void:
	_hosting = client.hosting
	_bots.max_value = Menu.MAX_BOTS
	visibility_changed.connect(_on_visibility_changed)
	_start.pressed.connect(_start_or_cancel)
	_copy.pressed.connect(func() -> void: DisplayServer.clipboard_set(_best_address()))
	(%Kick as Button).pressed.connect(_remove_selected.bind(_hosting.kick))
	(%Ban as Button).pressed.connect(_remove_selected.bind(_hosting.ban))
	(%Unban as Button).pressed.connect(_lift_bans)
	(%ChangeMap as Button).pressed.connect(_change_map)
	(%Rejoin as Button).pressed.connect(join_requested.emit)
	(%Stop as Button).pressed.connect(_hosting.stop)
	_hosting.started.connect(join_requested.emit)
	_hosting.failed.connect(_say.bind(FAILURE_COLOR))
	_hosting.progressed.connect(_say)
	_hosting.router_changed.connect(_show_addresses)
	client.player_joined.connect(_list_players.unbind(2), CONNECT_DEFERRED)
	client.player_left.connect(_list_players.unbind(2), CONNECT_DEFERRED)


func _process(_delta: float) -> void:
	var state: NetHosting.State = _hosting.get_state()
	visible = menu.shows_host()
	(%Setup as Control).visible = state != NetHosting.State.RUNNING
	(%Running as Control).visible = state == NetHosting.State.RUNNING
	(%Outside as Control).visible = client.get_state() == NetClient.State.DISCONNECTED
	_start.text = "Cancel" if state == NetHosting.State.STARTING else "Start hosting"
	_start.disabled = _map.item_count == 0


func _on_visibility_changed() -> void:
	if not visible:
		return
	_name.placeholder_text = "%s's game" % (client.player_name if client.player_name else "Player")
	_show_addresses()
	_list_players()
	if _map.item_count == 0 and not _fetching:
		_list_choices()


func _list_choices() -> void:
	_fetching = true
	if await _hosting.fetch_choices():
		_say("")
		for map: String in _hosting.get_maps() + PackedStringArray(BUILT_IN_MAPS):
			_map.add_item(map)
			_next_map.add_item(map)
		for mode: String in _hosting.get_modes():
			_mode.add_item(mode)
		_mode.select(maxi(_hosting.get_modes().find(FIRST_MODE), 0))
	_fetching = false


func _start_or_cancel() -> void:
	_say("")
	if _hosting.get_state() == NetHosting.State.STARTING:
		_hosting.stop()
		return
	_bots.apply()
	_port.apply()
	_hosting.server_name = _name.text if _name.text.strip_edges() else _name.placeholder_text
	_hosting.password = _password.text
	_hosting.map = _map.text
	_hosting.mode = _mode.text
	_hosting.bots = roundi(_bots.value)
	_hosting.port = roundi(_port.value)
	_hosting.access = _access.selected as NetHosting.Access
	_hosting.start()


func _say(text: String, color: Color = Color.WHITE) -> void:
	_status.text = text
	_status.visible = not text.is_empty()
	_status.modulate = color


func _show_addresses() -> void:
	var local: PackedStringArray = _hosting.get_local_addresses()
	var lines := PackedStringArray(["Local network: " + ", ".join(local) if local else "Only this computer can join."])
	if _hosting.public_address:
		lines.append("Internet: " + _hosting.public_address)
	if _hosting.router_problem:
		lines.append(_hosting.router_problem)
	_addresses.text = "\n".join(lines)
	_copy.visible = not _best_address().is_empty()


func _best_address() -> String:
	var local: PackedStringArray = _hosting.get_local_addresses()
	return _hosting.public_address if _hosting.public_address or local.is_empty() else local[0]


func _list_players() -> void:
	if not visible:
		return
	var reply: Dictionary = await _hosting.run_command("players")
	var selected: int = _selected_id()
	_players.clear()
	for player: Dictionary in reply.get("players", []):
		var id: int = player["id"]
		if not player["bot"] and id != client.local_player.id:
			_players.set_item_metadata(_players.add_item(str(player["name"])), id)
			if id == selected:
				_players.select(_players.item_count - 1)


func _selected_id() -> int:
	return _players.get_item_metadata(_players.get_selected_items()[0]) if _players.is_anything_selected() else 0


func _remove_selected(remove: Callable) -> void:
	var problem: String = await remove.call(_selected_id()) if _selected_id() != 0 else "Choose a player first."
	_say(problem, FAILURE_COLOR)


func _lift_bans() -> void:
	var reply: Dictionary = await _hosting.run_command("bans")
	var lifted: int = 0
	for entry: Dictionary in reply.get("bans", []):
		var problem: String = await _hosting.unban(str(entry.get("identity")))
		lifted += int(problem.is_empty())
	_say("Bans lifted: %d" % lifted)


func _change_map() -> void:
	_say("Loading %s…" % _next_map.text)
	_say(await _hosting.change_map(_next_map.text), FAILURE_COLOR)
