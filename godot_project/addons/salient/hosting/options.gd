## What a player has asked for in a NetHosting, as of its start.

const MAX_TEXT_BYTES: int = 64

var password: String
var port: int
var access: NetHosting.Access
var router_lease_s: int

var _name: String
var _mode: String
var _map: String
var _bots: int
var _max_players: int
var _others: Dictionary[String, Variant]


func _init(hosting: NetHosting) -> void:
	password = hosting.password
	port = hosting.port
	access = hosting.access
	router_lease_s = hosting.router_lease_s
	_name = hosting.server_name.strip_edges()
	_mode = hosting.mode.strip_edges()
	_map = hosting.map.strip_edges()
	_bots = hosting.bots
	_max_players = hosting.max_players
	_others = hosting.settings.duplicate(true)


## Says what the player must change, or returns "". [param choices] are the server's.
func problem(choices: Dictionary) -> String:
	if _name.to_utf8_buffer().size() > MAX_TEXT_BYTES:
		return "The server's name is too long."
	if password.to_utf8_buffer().size() > MAX_TEXT_BYTES:
		return "The password is too long."
	if port < 0 or port > 65535:
		return "The port must be from 1 to 65535."
	if _max_players < 0 or _max_players > SalientLink.MAX_PLAYERS:
		return "A server has room for 1 to %d players." % SalientLink.MAX_PLAYERS
	if _mode and _mode not in choices["modes"]:
		return "This game has no mode called %s." % _mode
	return ""


## Returns the server's settings as text, by their keys. What the player has left empty stays as the game has it.
func to_settings(choices: Dictionary) -> Dictionary[String, String]:
	var seats: int = _max_players if _max_players > 0 else choices["max_players"]
	var min_players: int = choices["min_players"]
	# The server counts the host among the seats that it keeps filled.
	var filled: int = choices["fill_bots"] if _bots < 0 else _bots + signi(_bots)
	var values: Dictionary[String, Variant] = {
		"listen": "%s:%d" % [_host(), port],
		"name": _name, "password": password, "mode": _mode, "map": _map,
		"max_players": seats, "fill_bots": mini(filled, seats), "match.min_players": mini(min_players, seats),
	}
	if _mode in choices["fixed_teams"]:
		values["match.teams"] = 0
	var settings: Dictionary[String, String] = {}
	values.merge(_others, true)
	for key: String in values:
		settings[key] = _text_of(values[key])
	return settings


# A home machine's IPv6 address is usually public, so the local network gets only IPv4.
func _host() -> String:
	if access == NetHosting.Access.THIS_MACHINE:
		return "127.0.0.1"
	return "0.0.0.0" if access == NetHosting.Access.LOCAL_NETWORK else ""


static func _text_of(value: Variant) -> String:
	if value is Vector3:
		return "%s,%s,%s" % [value[0], value[1], value[2]]
	if typeof(value) >= TYPE_ARRAY:
		var items: Array = type_convert(value, TYPE_ARRAY)
		return ",".join(PackedStringArray(items))
	return str(value)
