## A player's session at one lobby. It signs in when first needed, and again when the session ends.

signal signed_in

const GuestFile := preload("guest_file.gd")
const Job := preload("job.gd")
const Requests := preload("requests.gd")
const Shapes := preload("shapes.gd")
const Visit := preload("../client/visit.gd")

## The lobby's fields, and the properties of the NetClient that they mirror.
const FIELDS: Dictionary[String, StringName] = {"name": &"player_name", "loadout": &"loadout", "cosmetics": &"cosmetics"}

const SEAT_ATTEMPTS: int = 4

## As the lobby last told it, or empty.
var profile: Dictionary = {}
## Set once the NetLobby has gone on to another lobby or login.
var closed: bool = false

var _lobby: NetLobby
var _requests: Requests
var _file: GuestFile
var _guest: Dictionary = {}
var _token: String = ""
var _signing_in: bool = false


func _init(lobby: NetLobby, requests: Requests, lock: SalientLock) -> void:
	_lobby = lobby
	_requests = requests
	_file = GuestFile.new(lock, requests.address)


func id() -> String:
	return profile.get("id", "")


## Sends a request as the player.
func send(job: Job, method: HTTPClient.Method, path: String, shape: Dictionary, content: Dictionary = {}) -> Dictionary:
	await sign_in(job)
	var token: String = _token
	var answer: Dictionary = await _requests.send(job, method, path, shape, content, token)
	if token and job.forgive("unauthorized"):
		if _token == token:
			_token = ""
		await sign_in(job)
		answer = await _requests.send(job, method, path, shape, content, _token)
	return answer


## Posts a wish for seats, and returns the answer. If that is lost the party may have its seats, and to ask
## again would part the leader from the rest. So it looks first, and returns the status unless that is idle.
func ask_for_seats(job: Job, path: String, shape: Dictionary, content: Dictionary = {}) -> Dictionary:
	job.unrepeatable = path
	var answer: Dictionary = await send(job, HTTPClient.METHOD_POST, path, shape, content)
	for attempt: int in SEAT_ATTEMPTS - 1:
		if not job.forgive(Job.UNANSWERED):
			break
		await _requests.wait(job, Requests.FIRST_RETRY_MSEC << attempt)
		answer = await send(job, HTTPClient.METHOD_GET, "/v1/queue", Shapes.STATUS)
		if job.is_ok() and answer["state"] == "idle":
			answer = await send(job, HTTPClient.METHOD_POST, path, shape, content)
	return answer


func sign_in(job: Job) -> void:
	while _signing_in and job.is_ok():
		await _requests.ticked
	if _token or not job.is_ok():
		return
	_signing_in = true
	# A failure then comes after the call, and a login that is set in the same frame counts.
	await _requests.ticked
	if _requests.address.problem:
		job.fail(_requests.address.problem)
	var session: Dictionary = {}
	if job.is_ok():
		session = await _open_as_guest(job) if _lobby.login.is_null() else await _open_by_login(job)
	_signing_in = false
	if session and not closed:
		_token = session["token"]
		var told: Dictionary = session["profile"]
		_adopt(told)
		signed_in.emit()


## Stores what differs in the NetClient's name, loadout and cosmetics.
func save_profile(job: Job) -> void:
	await sign_in(job)
	if not job.is_ok() or _lobby.client == null:
		return
	var change: Dictionary = {}
	for field: String in FIELDS:
		var value: String = _lobby.client.get(FIELDS[field])
		if value != profile[field] and (field != "name" or (value and _lobby.login.is_null())):
			change[field] = value
	if change:
		var saved: Dictionary = await send(job, HTTPClient.METHOD_PATCH, "/v1/profile", Shapes.PROFILE, change)
		profile = saved if saved else profile


func _open_as_guest(job: Job) -> Dictionary:
	if _guest.is_empty():
		_guest = _file.read(job)
	if _guest:
		var session: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/session", Shapes.SESSION, _guest)
		if job.forgive("unauthorized"):
			_guest = {}
			profile = {}
			_file.set_aside(job, "The lobby no longer knows this guest.")
		return session
	var earlier: Dictionary = _file.read_from_http() if job.is_ok() else {}
	if earlier:
		var session: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/session", Shapes.SESSION, earlier)
		if session and not closed:
			_guest = earlier
			_file.write(_guest)
		if not job.forgive("unauthorized"):
			return session
	var player_name: String = _lobby.client.player_name if _lobby.client else ""
	var content: Dictionary = {"name": player_name if player_name else Visit.DEFAULT_NAME}
	var made: Dictionary = await _requests.send(job, HTTPClient.METHOD_POST, "/v1/guests", Shapes.NEW_GUEST, content)
	if made and not closed:
		_guest = {"id": made["profile"]["id"], "secret": made["secret"]}
		_file.write(_guest)
	return made


func _open_by_login(job: Job) -> Dictionary:
	var token: Variant = await _lobby.login.call() if _lobby.login.is_valid() else null
	if Shapes.new().parse(JSON.stringify({"token": token}), {"token": Shapes.WORD}) == null:
		job.fail("The game's login gave no session for the lobby. Log in, and try again.")
	var told: Dictionary = await _requests.send(job, HTTPClient.METHOD_GET, "/v1/profile", Shapes.PROFILE, {}, str(token))
	return {"token": token, "profile": told} if told else {}


# What the game has chosen stays, to be saved; the rest is filled in.
func _adopt(told: Dictionary) -> void:
	for field: String in FIELDS if _lobby.client else {}:
		var value: String = _lobby.client.get(FIELDS[field])
		if value == profile.get(field, "") or (field == "name" and not _lobby.login.is_null()):
			_lobby.client.set(FIELDS[field], told[field])
	profile = told
