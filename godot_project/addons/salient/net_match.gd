@tool
class_name NetMatch
extends RefCounted
## The state of a match, from [member NetClient.match_state]. Read its properties, and do not set them.

## The steps of a match, in order.
enum Phase {
	NONE, ## In no match, or the server has yet to say.
	WARMUP, ## Waiting for players, and then counting down. Its scores do not last.
	PLAYING, ## The match itself.
	RESULTS, ## It is decided, and the next map is to come.
}

const _Game := preload("client/game.gd")

const _PREFIX: String = "salient."
const _JOIN_SQUAD: String = "salient.join_squad"
const _REFUSED: String = "salient.refused"
const _PHASES: Array[String] = ["", "warmup", "playing", "results"]
const _SLOT_MASK: int = 0xffff
## The server sends whole seconds, so the local clock is corrected only if it is off by more than this.
const _CLOCK_SLACK_S: float = 1.5
## The squads of the largest match take 13 pages at most.
const _MAX_SQUAD_PAGES: int = 32
const _MAX_NUMBER: float = 1e9
const _MAX_ID: float = 0xffffffff

## The name of the server's mode, such as [code]deathmatch[/code] or [code]warfare[/code].
var mode: String = ""
## The step that the match is in.
var phase: NetMatch.Phase = Phase.NONE
## What is left of the phase. It runs down in every frame, and is 0 with no clock.
var seconds_left: float:
	get:
		return maxf(_ends_at - _now, 0.0)
## How many teams play, from 2 to 16. It is 0 in a free-for-all, and until the server has reported it.
var team_count: int = 0
## In [constant Phase.RESULTS] the team that has won. It is 0 after a draw, and in a free-for-all.
var winner: int = 0
## In [constant Phase.RESULTS] the player who has won, or 0.
var winner_id: int = 0
## That player's name, which stays if they leave. Show it in a [Label], never as BBCode.
var winner_name: String = ""
## The sectors, in order from team 1's end of the map. It is empty in a mode that has none.
var sectors: Array[NetSector] = []

var _get_players: Callable
var _game: _Game
var _now: float = 0.0
var _ends_at: float = -INF
# The data as the server sent it. A sector's state may arrive before the sector, and a squad before its
# players.
var _scores: Array = []
var _holds: Array = []
## What the scene adds to the positions that the server reports.
var _origin := Vector3.ZERO
var _team_names: Array = []
var _role_limits: Array = []
var _squad_pages: Dictionary[int, Array] = {}


func _init(get_players: Callable = func() -> Array[NetPlayer]: return [], game: _Game = null) -> void:
	_get_players = get_players
	_game = game


## Returns whether everyone plays alone, in the team [constant NetPlayer.SOLO].
func is_free_for_all() -> bool:
	return phase != Phase.NONE and team_count == 0


## Returns a field of the state that the game declares for the match, such as [code]round.number[/code]. If clients are
## not told that field, it returns [param unknown].
func get_field(field_name: StringName, unknown: Variant = null) -> Variant:
	return _game.read_match(field_name, unknown, mode)


## Returns what the server calls a team, as its lines of chat do. Show it in a [Label], never as BBCode. If the server
## has not said, it is like [code]Team 2[/code]. It is empty for no team, and in a free-for-all.
func get_team_name(team: int) -> String:
	if team < 1 or team > SalientLink.MAX_TEAMS:
		return ""
	var team_name: String = _text(_item(_team_names, team - 1))
	return team_name if team_name else "Team %d" % team


## Returns a team's score, which in Warfare is the sectors that it holds.
func get_score(team: int) -> int:
	return int(_number(_item(_scores, team - 1)))


## Returns the ids in each of a team's squads, leader first. Squad 1 is at index 0, and a squad keeps
## its place while it is empty.
func get_squads(team: int) -> Array[PackedInt64Array]:
	var ids: Dictionary[int, int] = {}
	for player: NetPlayer in _get_players.call():
		if player.team == team:
			ids[player.id & _SLOT_MASK] = player.id
	var squads: Array[PackedInt64Array] = []
	for slots: Variant in _squads_of(team):
		var squad := PackedInt64Array()
		for slot: Variant in _list(slots):
			if ids.has(int(_number(slot))):
				squad.append(ids[int(_number(slot))])
		squads.append(squad)
	return squads


## Returns the number of a player's squad in their team, from 1, or 0 if they have none.
func get_squad_of(player: NetPlayer) -> int:
	var squads: Array = _squads_of(player.team)
	for i: int in squads.size():
		if _list(squads[i]).has(float(player.id & _SLOT_MASK)):
			return i + 1
	return 0


## Returns how many of a squad may have the loadout at an index of [method NetClient.get_loadout_names], or -1 for any
## number.
func get_role_limit(loadout_index: int) -> int:
	var limit: Variant = _item(_role_limits, loadout_index)
	return maxi(int(_number(limit)), -1) if limit is float else -1


func _clear() -> void:
	_read_state({})
	sectors = []
	_team_names = []
	_role_limits = []
	_squad_pages = {}


func _squads_of(team: int) -> Array:
	var squads: Array = []
	for page: int in _squad_pages.size():
		squads.append_array(_list(_item(_list(_squad_pages.get(page)), team - 1)))
	return squads.slice(0, SalientLink.MAX_PLAYERS)


# Whatever is missing or of the wrong type reads as zero.
func _read(message_name: String, data: PackedByteArray) -> void:
	var json := JSON.new()
	if json.parse(data.get_string_from_utf8()) != OK:
		return
	match message_name.trim_prefix(_PREFIX).get_slice(".", 0):
		"match":
			_read_state(_record(json.data))
		"teams":
			_team_names = _list(json.data)
		"role_limits":
			_role_limits = _list(json.data)
		"sectors":
			sectors = []
			for entry: Variant in _list(json.data):
				sectors.append(_sector_of(_record(entry)))
				sectors[-1].position += _origin
		"squads":
			var page: int = message_name.get_slice(".", 2).left(9).to_int()
			if page >= 0 and page < _MAX_SQUAD_PAGES:
				_squad_pages[page] = _list(json.data)
	for i: int in sectors.size():
		var hold: Dictionary = _record(_item(_holds, i))
		sectors[i].owner_team = _team(hold.get("owner"))
		sectors[i].taker_team = _team(hold.get("taker"))
		sectors[i].progress = clampf(_number(hold.get("percent")) / 100.0, 0.0, 1.0)
		for side: int in 2:
			sectors[i]._open[side] = is_same(_item(_list(hold.get("open")), side), true)


func _read_state(state: Dictionary) -> void:
	var before: NetMatch.Phase = phase
	var left: float = _number(state.get("left_s"))
	mode = _text(state.get("mode"))
	phase = maxi(_PHASES.find(str(state.get("phase"))), 0) as NetMatch.Phase
	winner = _team(state.get("winner"))
	winner_id = _id(state.get("winner_id"))
	winner_name = _text(state.get("winner_name"))
	_scores = _list(state.get("scores"))
	team_count = _team(state.get("teams", 2.0)) if phase != Phase.NONE else 0
	_holds = _list(state.get("holds"))
	if left <= 0.0:
		_ends_at = -INF
	elif phase != before or absf(left - seconds_left) >= _CLOCK_SLACK_S:
		_ends_at = _now + left


# Returns the request and the reason.
static func _read_refusal(data: PackedByteArray) -> Array:
	var json := JSON.new()
	var refusal: Dictionary = _record(json.data) if json.parse(data.get_string_from_utf8()) == OK else {}
	return [_text(refusal.get("request")), _text(refusal.get("reason"))]


static func _sector_of(entry: Dictionary) -> NetSector:
	var sector := NetSector.new()
	sector.sector_name = _text(entry.get("name"))
	sector.radius = _number(entry.get("radius_m"))
	for axis: int in 3:
		sector.position[axis] = _number(_item(_list(entry.get("at")), axis))
	return sector


static func _item(list: Array, index: int) -> Variant:
	return list[index] if index >= 0 and index < list.size() else null


static func _list(value: Variant) -> Array:
	return value if value is Array else []


static func _record(value: Variant) -> Dictionary:
	return value if value is Dictionary else {}


static func _number(value: Variant) -> float:
	var number: float = value if value is float else 0.0
	return clampf(number, -_MAX_NUMBER, _MAX_NUMBER)


static func _text(value: Variant) -> String:
	return str(value).strip_escapes() if value is String else ""


static func _team(value: Variant) -> int:
	return clampi(int(_number(value)), 0, SalientLink.MAX_TEAMS)


static func _id(value: Variant) -> int:
	var number: float = value if value is float else 0.0
	return int(clampf(number, 0.0, _MAX_ID))
