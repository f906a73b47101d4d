## A player's session at one lobby. It signs in when first needed, and again when the session expires.

signal signed_in

const _GuestFile := preload("guest_file.gd")
const _Job := preload("job.gd")
const _Requests := preload("requests.gd")
const Schemas := preload("schemas.gd")
const Session := preload("../client/session.gd")

## The lobby's fields, and the properties of the NetClient that they mirror.
const FIELDS: Dictionary[String, StringName] = {"name": &"player_name", "loadout": &"loadout", "cosmetics": &"cosmetics"}

const PLACEMENT_ATTEMPTS: int = 4

## The profile that the lobby last sent, or empty.
var profile: Dictionary = {}
## Set once the NetLobby has switched to another lobby or login.
var closed: bool = false

var _lobby: NetLobby
var _requests: _Requests
var _file: _GuestFile
var _guest: Dictionary = {}
var _token: String = ""
var _signing_in: bool = false


func _init(lobby: NetLobby, requests: _Requests, lock: SalientLock) -> void:
	_lobby = lobby
	_requests = requests
	_file = _GuestFile.new(lock, requests.address)


func id() -> String:
	return profile.get("id", "")


## Sends a request as the player.
func send(job: _Job, method: HTTPClient.Method, path: String, schema: Dictionary, content: Dictionary = {}) -> Dictionary:
	await sign_in(job)
	var token: String = _token
	var response: Dictionary = await _requests.send(job, method, path, schema, content, token)
	if token and job.clear_error("unauthorized"):
		if _token == token:
			_token = ""
		await sign_in(job)
		response = await _requests.send(job, method, path, schema, content, _token)
	return response


## Posts a request for a placement, and returns the response. If that is lost, the party may already be
## placed, and asking again would split the leader from the rest. So this first gets the status, and returns
## it unless it is idle.
func request_placement(job: _Job, path: String, schema: Dictionary, content: Dictionary = {}) -> Dictionary:
	job.unrepeatable = path
	var response: Dictionary = await send(job, HTTPClient.METHOD_POST, path, schema, content)
	for attempt: int in PLACEMENT_ATTEMPTS - 1:
		if not job.clear_error(_Job.UNANSWERED):
			break
		await _requests.wait(job, _Requests.FIRST_RETRY_MSEC << attempt)
		response = await send(job, HTTPClient.METHOD_GET, "/v1/queue", Schemas.STATUS)
		if job.is_ok() and response["state"] == "idle":
			response = await send(job, HTTPClient.METHOD_POST, path, schema, content)
	return response


func sign_in(job: _Job) -> void:
	while _signing_in and job.is_ok():
		await _requests.ticked
	if _token or not job.is_ok():
		return
	_signing_in = true
	# Waiting a frame makes any failure come after the call returns, and lets a login that is set in the same
	# frame count.
	await _requests.ticked
	if _requests.address.problem:
		job.fail(_requests.address.problem)
	var session: Dictionary = {}
	if job.is_ok():
		session = await _open_as_guest(job) if _lobby.login.is_null() else await _open_by_login(job)
	_signing_in = false
	if session and not closed:
		_token = session["token"]
		var received: Dictionary = session["profile"]
		_adopt(received)
		signed_in.emit()


## Saves any change in the NetClient's name, loadout and cosmetics.
func save_profile(job: _Job) -> void:
	await sign_in(job)
	if not job.is_ok() or _lobby.client == null:
		return
	var change: Dictionary = {}
	for field: String in FIELDS:
		var value: String = _lobby.client.get(FIELDS[field])
		if value != profile[field] and (field != "name" or (value and _lobby.login.is_null())):
			change[field] = value
	if change:
		var saved: Dictionary = await send(job, HTTPClient.METHOD_PATCH, "/v1/profile", Schemas.PROFILE, change)
		profile = saved if saved else profile


## Deletes the account. A banned or muted guest keeps their file, with which the lobby still knows them.
func delete(job: _Job) -> void:
	var deletion: Dictionary = await send(job, HTTPClient.METHOD_DELETE, "/v1/account", Schemas.DELETION)
	if deletion and not deletion["sanctioned"] and _guest and not closed:
		_file.remove()


func _open_as_guest(job: _Job) -> Dictionary:
	if _guest.is_empty():
		_guest = _file.read(job)
	if _guest:
		var session: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/session", Schemas.SESSION, _guest)
		if not job.clear_error("unauthorized") or closed:
			return session
		# The guest has expired, or was deleted.
		_guest = {}
		profile = {}
		_file.archive(job, "The lobby no longer knows this guest.")
	var earlier: Dictionary = _file.read_from_http() if job.is_ok() else {}
	if earlier:
		var session: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/session", Schemas.SESSION, earlier)
		if session and not closed:
			_guest = earlier
			_file.write(_guest)
		if not job.clear_error("unauthorized"):
			return session
	var player_name: String = _lobby.client.player_name if _lobby.client else ""
	var content: Dictionary = {"name": player_name if player_name else Session.DEFAULT_NAME}
	var made: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/guests", Schemas.NEW_GUEST, content)
	if made and not closed:
		_guest = {"id": made["profile"]["id"], "secret": made["secret"]}
		_file.write(_guest)
	return made


func _open_by_login(job: _Job) -> Dictionary:
	var token: Variant = await _lobby.login.call() if _lobby.login.is_valid() else null
	if Schemas.new().parse(JSON.stringify({"token": token}), {"token": Schemas.WORD}) == null:
		job.fail("The game's login gave no session for the lobby. Log in, and try again.")
	var received: Dictionary = await _requests.send(job, HTTPClient.METHOD_GET, "/v1/profile", Schemas.PROFILE, {}, str(token))
	return {"token": token, "profile": received} if received else {}


# Fills in the NetClient's fields from the lobby's profile, except those that the game has changed, which are
# saved later.
func _adopt(received: Dictionary) -> void:
	for field: String in FIELDS if _lobby.client else {}:
		var value: String = _lobby.client.get(FIELDS[field])
		if value == profile.get(field, "") or (field == "name" and not _lobby.login.is_null()):
			_lobby.client.set(FIELDS[field], received[field])
	profile = received
