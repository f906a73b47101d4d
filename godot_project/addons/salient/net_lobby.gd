@tool
@icon("client/icon.svg")
class_name NetLobby
extends Node
## Finds a match for a [NetClient] through a Salient lobby.
##
## Set [member url] and [member client], and call [method quick_play]. Or leave the client's [member
## NetClient.auto_connect] on, which calls it unless a script has used this node by then. The player is signed
## in when first needed.
## [br][br]
## No method blocks, and those that return a value must be awaited. Requests are retried for a while if the
## lobby is down or busy. A method that fails emits [signal failed], and returns false or an empty value.
## [br][br]
## Names and messages are other people's text: show them in a [Label], never as BBCode.

## An operation has failed. [param reason] is a line for the player. Once the player is placed on a server,
## the [member client]'s signals report the rest.
signal failed(reason: String)
## [method get_status] or [method is_searching] has changed since the last frame.
signal status_changed(text: String)
## The player has a session, and the [member client] has the profile. It is emitted again when the session is
## renewed.
signal signed_in
## [method get_party_code] or [method get_party_members] has changed.
signal party_changed

const _Account := preload("lobby/account.gd")
const _AccountData := preload("lobby/account_data.gd")
const _Arguments := preload("client/arguments.gd")
const _Job := preload("lobby/job.gd")
const _Party := preload("lobby/party.gd")
const _Rejoin := preload("lobby/rejoin.gd")
const _Requests := preload("lobby/requests.gd")
const _Retry := preload("client/retry.gd")
const _Schemas := preload("lobby/schemas.gd")
const _Warnings := preload("lobby/warnings.gd")

const _OPTIONS: Dictionary[String, StringName] = {"--lobby": &"url"}
const _MAX_LISTED: int = 2000
## How long polls are retried once the search is queued: long enough for the lobby to restart.
const _QUEUE_RETRY_FOR_MSEC: int = 60000
const _FASTEST_POLL_MSEC: int = 100
## The lobby drops a search that has not been polled for 45 s.
const _SLOWEST_POLL_MSEC: int = 10000

## Such as [code]https://lobby.example.com[/code]. [code]http://[/code] is only for a lobby on this machine.
## Changing it ends the session and cancels all operations.
@export_placeholder("http://127.0.0.1:7780") var url: String = "":
	set(value):
		if value != url:
			url = value
			_reset_session()
		update_configuration_warnings()
## The node that plays. Its [member NetClient.player_name], [member NetClient.loadout] and
## [member NetClient.cosmetics] are the profile: see [method save_profile].
@export var client: NetClient:
	set(value):
		_attach_client(false)
		client = value
		_attach_client(true)
		update_configuration_warnings()
## If set, the only authority to accept for an [code]https[/code] lobby, such as its own self-signed
## [code].crt[/code] file. Otherwise the system's are accepted.
@export var trusted_certificate: X509Certificate:
	set(value):
		trusted_certificate = value
		_requests.trusted = value
		update_configuration_warnings()
## Lets [code]--lobby URL[/code], after [code]--[/code] on the command line, replace [member url] on
## first entering the tree.
@export var read_command_line: bool = true

@export_group("Search")
## Limits [method quick_play] and [method fetch_servers] to the servers of a region.
@export_placeholder("Any") var region: String = "":
	set(value):
		region = value
		update_configuration_warnings()
## Limits [method quick_play] and [method fetch_servers] to a mode, such as [code]warfare[/code].
@export_placeholder("Any") var mode: String = "":
	set(value):
		mode = value
		update_configuration_warnings()
## Only servers whose [code]game_version[/code] is exactly this are found.
@export_placeholder("None") var game_version: String = "":
	set(value):
		game_version = value
		update_configuration_warnings()

## For a studio's own accounts, in place of a guest: a function that returns the session token which the
## studio's login service got from the lobby, or "" if it has none. It may await. It is called again when the
## session expires. Setting it ends the session and cancels all operations.
var login: Callable:
	set(value):
		login = value
		_reset_session()

## How long a request is retried while the lobby is down or busy.
var _retry_for_msec: int = 15000
var _requests := _Requests.new()
var _lock := SalientLock.new()
var _account: _Account
var _party: _Party
## The running jobs. Each keeps its party and account alive, or code that awaits it would never resume.
var _jobs: Dictionary[_Job, _Party] = {}
## The job that is searching for a placement, if any.
var _search: _Job
## The job that is getting a new placement for a client that has lost its match, if any, and whether it has
## queued.
var _rejoining: _Job
var _rejoin_queued: bool = false
## Repeats the last search, as a ticket works only once.
var _again: Callable
var _search_text: String = ""
## The last ticket used. The lobby keeps offering it until the server reports that it was used.
var _last_ticket: String = ""
var _failure: String = ""
var _emitted_status: Array = ["", false]
var _used: bool = false
var _running: bool = false


# Notifications reach every script in the chain, so a script that extends this one needs no super().
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# These become children, and so are freed with this node, only when it enters a running tree.
		if is_instance_valid(_requests) and _requests.get_parent() == null:
			_requests.free()
			_lock.free()
	elif Engine.is_editor_hint():
		return
	elif what == NOTIFICATION_ENTER_TREE:
		if _requests.get_parent() == null:
			add_child(_requests, false, INTERNAL_MODE_FRONT)
			add_child(_lock, false, INTERNAL_MODE_FRONT)
			_requests.ticked.connect(_emit_status_if_changed)
			if read_command_line:
				_Arguments.apply(OS.get_cmdline_user_args(), self, _OPTIONS)
		_running = true
		_attach_client(true)
	elif what == NOTIFICATION_EXIT_TREE:
		_attach_client(false)
		_running = false
		_drop()
		# Godot leaks a nested coroutine that is freed while it waits, so this runs them all to their end.
		_requests.ticked.emit()


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of(self)


## Waits for a free slot on a server that matches [member region] and [member mode], for the player and the
## party that they lead, and then connects the [member client]. Any current match goes on until then.
func quick_play() -> void:
	var job: _Job = await _begin_search(quick_play, "Searching for a match…")
	var placement: Dictionary = await _queue(job)
	_end_search(job, placement)


## Reserves slots on a server from [method fetch_servers], for the player and the party that they lead, and
## connects the [member client]. A locked server also needs [member NetClient.password]. A full server takes
## a VIP, and anyone else into its queue while that has room.
func join_server(server_id: String) -> void:
	var job: _Job = await _begin_search(join_server.bind(server_id), "Asking for a seat…")
	var path: String = "/v1/servers/%s/join" % server_id.uri_encode()
	var response: Dictionary = await _account.request_placement(job, path, _Schemas.PLACEMENT)
	var placement: Dictionary = response.get("placement", response)
	if job.is_ok() and placement.get("server_id") != server_id:
		job.fail("The lobby's answer was lost. Try again.")
	_end_search(job, placement.merged({"chosen": true}))


## Ends this player's [method quick_play] or [method join_server], with no [signal failed].
func cancel() -> void:
	_used = true
	if _search == null and (not is_searching() or _party.is_following()):
		return
	if _search:
		_search.cancelled = true
	_search = null
	_party.leader_searches = _party.leader_searches and _party.is_following()
	if _account.id():
		_withdraw()


## Returns whether the player, or their party's leader, is searching for a match.
func is_searching() -> bool:
	return _search != null or (_party != null and _party.leader_searches)


## Returns a line for the player on what is being waited for, or on what failed last. Otherwise it is empty.
func get_status() -> String:
	for job: _Job in _jobs:
		if job.is_ok() and job.retry_reason:
			return job.retry_reason + " Trying again…"
	if _search:
		return _search_text
	if not is_searching():
		return _failure
	return "The party's leader is searching for a match…" if _party.is_following() else "Searching for a match…"


## Signs in now, unless the player already is. The other methods sign in by themselves.
func sign_in() -> bool:
	var job: _Job = _begin()
	await _account.sign_in(job)
	return await _end(job)


## Returns the player's permanent id at this lobby, or "" before signing in.
func get_player_id() -> String:
	return _account.id() if _account else ""


## Stores the [member client]'s name, loadout and cosmetics in the profile, which is what tickets carry.
## Searching and entering a party do that too. Signing in fills those of the three that are empty.
func save_profile() -> bool:
	var job: _Job = _begin()
	await _account.save_profile(job)
	return await _end(job)


## Returns all that the lobby holds on the player, to save with [method JSON.stringify]: their profile, statistics,
## matches and sanctions. It names nobody else.
func export_account() -> Dictionary:
	var job: _Job = _begin()
	var data: Dictionary = await _AccountData.fetch(job, _account)
	return data if await _end(job) else {}


## Deletes the player's account for good, and their name from every match. Ask them first. It lifts no ban, and
## leaves no match. The next call that signs in makes an empty account, with the [member client]'s name.
func delete_account() -> bool:
	cancel()
	var job: _Job = _begin()
	await _account.delete(job)
	if job.is_ok():
		_jobs.erase(job)
		_again = Callable()
		_reset_session()
	return await _end(job)


## Returns up to 2,000 servers that this game can play on, within [member region] and [member mode].
## Each has [code]id[/code], [code]name[/code], [code]region[/code], [code]mode[/code], [code]map[/code],
## [code]players[/code], [code]reserved[/code], [code]capacity[/code], [code]locked[/code] and
## [code]teams[/code], which is 0 in a free-for-all. One of a studio's own game also has [code]game_name[/code].
## [code]queued[/code] players wait in its queue, of at most [code]queue_length[/code]. [code]vip_seats[/code] are
## free for VIPs alone, and not in its capacity. [code]voice[/code] says whether it has voice chat.
func fetch_servers() -> Array[Dictionary]:
	return await _fetch_list("/v1/servers", _version().merged({"region": region, "mode": mode}), _Schemas.SERVER, _MAX_LISTED)


## Returns the player's [code]id[/code], [code]name[/code], [code]matches[/code], [code]wins[/code],
## [code]kills[/code], [code]deaths[/code], [code]score[/code] and [code]played_s[/code], over all
## their matches. [code]unfinished[/code] counts those that were cut short, which nobody won or lost.
func fetch_stats() -> Dictionary:
	var job: _Job = _begin()
	await _account.sign_in(job)
	var stats: Dictionary = await _account.send(job, HTTPClient.METHOD_GET, "/v1/players/" + _account.id(), _Schemas.STATS)
	return stats if await _end(job) else {}


## Returns the best players by [code]score[/code], [code]kills[/code] or [code]wins[/code], up to 2,000.
## Each is as from [method fetch_stats], with a [code]rank[/code] from 1.
func fetch_leaderboard(by: String = "score", count: int = 10) -> Array[Dictionary]:
	return await _fetch_list("/v1/leaderboard", {"by": by}, _Schemas.STATS.merged({"rank": TYPE_INT}), clampi(count, 0, _MAX_LISTED))


## Makes a party that the player leads, and leaves any other. Others join it by [method get_party_code].
func create_party() -> bool:
	return await _enter_party({})


## Joins a party, and leaves any other. From then on the [member client] goes to each match that the
## leader does, on the same team.
func join_party(code: String) -> bool:
	return await _enter_party({"code": code})


## Leaves the party, but not the match. If the player led it, the member who joined first now does.
func leave_party() -> bool:
	cancel()
	var job: _Job = _begin()
	await _party.leave(job)
	return await _end(job)


## Returns the code with which others can join the player's party, or "" if there is no party.
func get_party_code() -> String:
	return _party.code if _party else ""


## Returns the [code]id[/code] and [code]name[/code] of everyone in the party, leader first.
func get_party_members() -> Array[Dictionary]:
	var members: Array[Dictionary] = []
	if _party:
		members.assign(_party.members.duplicate(true))
	return members


func _attach_client(attached: bool) -> void:
	if _running and is_instance_valid(client) and (attached or client._net_session.lobby == self):
		client._net_session.lobby = self if attached else null


## Called by the client, for its auto_connect.
func _play_unless_used() -> void:
	if not _used:
		quick_play()


## Called by the client when it has a newer status to show.
func _forget_failure() -> void:
	_failure = ""


## Called by the client when it is told to connect elsewhere.
func _give_way() -> void:
	_again = Callable()
	cancel()


## Called by the client when it has lost its match. This resumes it with a new placement or the old one, or
## else schedules its next attempt, at which a failing lobby is also asked again.
func _rejoin(previous: Dictionary, retry: _Retry) -> void:
	if _rejoining:
		return
	var job := _Job.new(0)
	_rejoining = job
	_rejoin_queued = false
	_jobs[job] = _party
	var placement: Dictionary = {}
	if _search == null and _account != null:
		placement = await _find_new_placement(job, previous, retry)
	_jobs.erase(job)
	_last_ticket = placement.get("ticket", _last_ticket)
	if _rejoining == job:
		_rejoining = null
	if job.cancelled or not _can_play() or client._net_session.retry != retry:
		return
	if placement:
		client._net_session.resume(placement.merged({"chosen": previous.get("chosen", false)}))
	elif retry.seat_may_hold():
		client._net_session.resume(previous)
	else:
		retry.reason = job.problem if job.problem else retry.reason
		retry.schedule()


func _find_new_placement(job: _Job, previous: Dictionary, retry: _Retry) -> Dictionary:
	await _account.save_profile(job)
	job.clear_error("invalid") # Rejoining matters more than a refused change of name.
	var server_id: String = await _Rejoin.find_server(job, _account, previous, _version())
	if server_id:
		return await _Rejoin.get_placement(job, _account, _party, previous, server_id, retry)
	if not job.is_ok() or not retry.is_overdue() or previous.get("chosen", false) or _party.is_following():
		return {}
	_rejoin_queued = true
	return await _queue(job)


## Called by the client when it no longer waits for a new placement.
func _stop_rejoin() -> void:
	if _rejoining == null:
		return
	var queued: bool = _rejoin_queued and _rejoining.is_ok()
	_rejoining.cancelled = true
	_rejoining = null
	if queued:
		_withdraw()


func _reset_session() -> void:
	var had_party: bool = not get_party_code().is_empty()
	_drop()
	if had_party:
		party_changed.emit()


func _drop() -> void:
	if _account == null:
		return
	for job: _Job in _jobs:
		job.cancelled = true
	_account.closed = true
	_party.set_block_signals(true)
	_party.close()
	_search = null
	_failure = ""
	_lock.release()
	_open_account()


func _open_account() -> void:
	_requests.point_at(url)
	_account = _Account.new(self, _requests, _lock)
	_party = _Party.new(_account, _requests, _is_in_match)
	_account.signed_in.connect(_on_signed_in)
	_party.changed.connect(party_changed.emit)
	_party.failed.connect(_fail)
	_party.placed.connect(_on_leader_placed)


func _begin() -> _Job:
	_used = true
	if _account == null:
		_open_account()
	var job := _Job.new(_retry_for_msec)
	_failure = ""
	_jobs[job] = _party
	if not _running:
		push_error("NetLobby: it works only in the tree of a running game, not in the editor")
		job.cancelled = true
	return job


## Returns whether the job succeeded.
func _end(job: _Job) -> bool:
	_jobs.erase(job)
	if not _running: # The caller's scene may be partly freed.
		await tree_entered
	if job.cancelled:
		return false
	if job.problem:
		_fail(job.problem)
	return job.is_ok()


func _fail(reason: String) -> void:
	_failure = reason
	failed.emit(reason)


func _begin_search(again: Callable, text: String) -> _Job:
	_stop_rejoin()
	if _search:
		_search.cancelled = true
	var job: _Job = _begin()
	_search = job
	_again = again
	_search_text = text
	await _account.save_profile(job)
	if not _can_play():
		job.fail("There is nothing to play with. Set Client on the NetLobby to a NetClient in the tree.")
	return job


## Returns a placement, unless the job fails.
func _queue(job: _Job) -> Dictionary:
	var search: Dictionary = {"region": region, "mode": mode, "version": _version()}
	var status: Dictionary = {"state": "idle"}
	while job.is_ok() and not status.has("placement"):
		# The lobby drops a search when the party changes, or when it has not been polled for long.
		if status["state"] == "idle":
			status = await _account.request_placement(job, "/v1/queue", _Schemas.STATUS, search)
		else:
			job.retry_for_msec = _QUEUE_RETRY_FOR_MSEC
			var poll_msec: int = status["poll_after_ms"]
			await _requests.wait(job, clampi(poll_msec, _FASTEST_POLL_MSEC, _SLOWEST_POLL_MSEC))
			status = await _account.send(job, HTTPClient.METHOD_GET, "/v1/queue", _Schemas.STATUS)
		if job.is_ok() and status["waited_s"] > 0:
			_search_text = "Searching for a match: no server has had room for %d s…" % status["waited_s"]
		elif job.is_ok() and status["state"] == "idle":
			await _requests.wait(job, _FASTEST_POLL_MSEC)
	return status.get("placement", {})


func _end_search(job: _Job, placement: Dictionary) -> void:
	if _search == job:
		_search = null
	if job.code == "forbidden" and _party.is_following():
		job.problem = "Only the party's leader chooses where it plays. Wait for them, or leave the party."
	if job.cancelled:
		_jobs.erase(job)
	elif await _end(job):
		_join_placement(placement)


# Cancels the search at the lobby. If that fails, the search times out there.
func _withdraw() -> void:
	var job := _Job.new(0)
	_jobs[job] = _party
	await _account.send(job, HTTPClient.METHOD_DELETE, "/v1/queue", _Schemas.NOTHING)
	_jobs.erase(job)


func _join_placement(placement: Dictionary) -> void:
	_last_ticket = placement["ticket"]
	if _can_play():
		client._net_session.take_seat(placement)


func _enter_party(invitation: Dictionary) -> bool:
	cancel()
	var job: _Job = _begin()
	await _party.enter(job, invitation)
	return await _end(job)


func _fetch_list(path: String, query: Dictionary, schema: Dictionary, count: int) -> Array[Dictionary]:
	var job: _Job = _begin()
	var items: Array[Dictionary] = []
	while items.size() < count:
		query["limit"] = mini(count - items.size(), _Schemas.MAX_ITEMS)
		var target: String = path + "?" + HTTPClient.new().query_string_from_dict(query)
		var page: Dictionary = await _requests.send(job, HTTPClient.METHOD_GET, target, {"items": [schema], "next?": _Schemas.WORD})
		var more: Array = page.get("items", [])
		items.append_array(more)
		if more.size() < query["limit"] or not page.has("next"):
			break
		query["cursor"] = page["next"]
	if not await _end(job):
		items.clear()
	return items.slice(0, count)


func _version() -> Dictionary:
	var link := SalientLink.new()
	var game_hash: String = link.get_lobby_game_hash()
	link.free()
	return {"protocol": SalientLink.PROTOCOL, "simulation": SalientLink.SIMULATION, "game": game_version, "game_hash": game_hash}


func _can_play() -> bool:
	return is_instance_valid(client) and client.is_inside_tree() and client is not NetReplay


func _is_in_match() -> bool:
	return _can_play() and client.get_state() != NetClient.State.DISCONNECTED and client._net_session.retry == null


func _on_signed_in() -> void:
	if _party.code.is_empty():
		_party.start_polling()
	signed_in.emit()


func _on_leader_placed(placement: Dictionary) -> void:
	if placement["ticket"] == _last_ticket or not _can_play():
		return
	var previous: Dictionary = client._net_session.placement
	if _is_in_match() and previous.get("server_id") == placement["server_id"] and previous["team"] == placement["team"]:
		_last_ticket = placement["ticket"]
		return
	# Only the leader can get another ticket, but this one stays valid if the password is refused.
	_again = _join_placement.bind(placement)
	if client._net_session.retry != null:
		_last_ticket = placement["ticket"]
		client._net_session.resume(placement)
	else:
		_join_placement(placement)


func _emit_status_if_changed() -> void:
	var now: Array = [get_status(), is_searching()]
	if now != _emitted_status and _running:
		_emitted_status = now
		status_changed.emit(now[0])
