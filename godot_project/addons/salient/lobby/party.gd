## The player's party. It polls the lobby for the members, and for placements that the leader gets.

signal changed
## Polling has met a failure that retrying will not fix, such as a ban.
signal failed(reason: String)
## The leader has got this member a placement.
signal placed(placement: Dictionary)

const _Account := preload("account.gd")
const _Job := preload("job.gd")
const _Requests := preload("requests.gd")
const Schemas := preload("schemas.gd")

const POLL_MSEC: int = 1000
## The interval during a match, and while the lobby fails. A ticket lasts a minute.
const SLOW_POLL_MSEC: int = 5000

var code: String = ""
var members: Array[Dictionary] = []
## Whether the party's leader is searching. It is set for a leader only if they have taken over the search of one
## who was banned, or who deleted their account.
var leader_searches: bool = false

var _account: _Account
var _requests: _Requests
var _in_match: Callable
var _poll_job: _Job


func _init(account: _Account, requests: _Requests, in_match: Callable) -> void:
	_account = account
	_requests = requests
	_in_match = in_match


func is_following() -> bool:
	return not members.is_empty() and members[0]["id"] != _account.id()


## Joins a party, or creates one if the invitation is empty.
func enter(job: _Job, invitation: Dictionary) -> void:
	await _account.save_profile(job)
	var party: Dictionary = await _account.send(job, HTTPClient.METHOD_POST, "/v1/party/members" if invitation else "/v1/party", Schemas.PARTY, invitation)
	if job.is_ok():
		start_polling()
		_show(party)


func leave(job: _Job) -> void:
	await _account.sign_in(job)
	await _account.send(job, HTTPClient.METHOD_DELETE, "/v1/party/members/" + _account.id(), Schemas.NOTHING)
	job.clear_error("not_found")
	if job.is_ok():
		close()


## Polls the party for as long as there is one. The player may still be in one from the last time they played.
func start_polling() -> void:
	if _poll_job:
		_poll_job.cancelled = true
	var job := _Job.new(0)
	_poll_job = job
	# A coroutine holds no reference to its own object, and Godot leaks a coroutine whose object is freed
	# while it waits.
	var _kept: RefCounted = self
	var received: String = ""
	while not job.cancelled:
		var party: Dictionary = await _account.send(job, HTTPClient.METHOD_GET, "/v1/party", Schemas.PARTY)
		if job.clear_error("not_found") and job.is_ok():
			close()
		var followed: bool = is_following()
		if job.is_ok():
			_show(party)
		if job.is_ok() and (followed or leader_searches or is_following()):
			await _follow(job)
		var slowly: bool = not job.is_ok() or _in_match.call()
		if code and job.problem and job.problem != received and job.retry_reason.is_empty():
			failed.emit(job.problem)
		if job.code == "banned":
			close()
		received = job.problem
		job.clear_error(job.code)
		await _requests.wait(job, SLOW_POLL_MSEC if slowly else POLL_MSEC)


func close() -> void:
	if _poll_job:
		_poll_job.cancelled = true
	_show({"code": "", "members": []})


func _follow(job: _Job) -> void:
	var status: Dictionary = await _account.send(job, HTTPClient.METHOD_GET, "/v1/queue", Schemas.STATUS)
	leader_searches = job.is_ok() and status["state"] == "waiting"
	if job.is_ok() and status.has("placement"):
		placed.emit(status["placement"])


func _show(party: Dictionary) -> void:
	var received: Array = party["members"]
	if party["code"] == code and received == members:
		return
	code = party["code"]
	members.assign(received)
	leader_searches = leader_searches and not members.is_empty()
	changed.emit()
