## The player's party. It watches who is in it, and where its leader goes.

signal changed
## The watch has met a failure that waiting will not mend, such as a guest whom the lobby has forgotten.
signal failed(reason: String)
## The leader has got this member a seat.
signal placed(placement: Dictionary)

const Account := preload("account.gd")
const Job := preload("job.gd")
const Requests := preload("requests.gd")
const Shapes := preload("shapes.gd")

const POLL_MSEC: int = 1000
## For a match, and for a lobby that fails. A ticket lasts a minute.
const SLOW_POLL_MSEC: int = 5000

var code: String = ""
var members: Array[Dictionary] = []
## Never set for the leader.
var leader_searches: bool = false

var _account: Account
var _requests: Requests
var _in_match: Callable
var _watch: Job


func _init(account: Account, requests: Requests, in_match: Callable) -> void:
	_account = account
	_requests = requests
	_in_match = in_match


func is_following() -> bool:
	return not members.is_empty() and members[0]["id"] != _account.id()


## Makes a party if the invitation is empty.
func enter(job: Job, invitation: Dictionary) -> void:
	await _account.save_profile(job)
	var party: Dictionary = await _account.send(job, HTTPClient.METHOD_POST, "/v1/party/members" if invitation else "/v1/party", Shapes.PARTY, invitation)
	if job.is_ok():
		watch()
		_show(party)


func leave(job: Job) -> void:
	await _account.sign_in(job)
	await _account.send(job, HTTPClient.METHOD_DELETE, "/v1/party/members/" + _account.id(), Shapes.NOTHING)
	job.forgive("not_found")
	if job.is_ok():
		close()


## Follows the party for as long as there is one. The player may be in one from the last time they played.
func watch() -> void:
	if _watch:
		_watch.cancelled = true
	var job := Job.new(0)
	_watch = job
	# A coroutine does not keep its own object, and Godot leaks one that is freed while it waits.
	var _kept: RefCounted = self
	var told: String = ""
	while not job.cancelled:
		var party: Dictionary = await _account.send(job, HTTPClient.METHOD_GET, "/v1/party", Shapes.PARTY)
		if job.forgive("not_found") and job.is_ok():
			close()
		if job.is_ok():
			_show(party)
		if job.is_ok() and is_following():
			await _follow(job)
		var slowly: bool = not job.is_ok() or _in_match.call()
		if code and job.problem and job.problem != told and job.setback.is_empty():
			failed.emit(job.problem)
		told = job.problem
		job.forgive(job.code)
		await _requests.wait(job, SLOW_POLL_MSEC if slowly else POLL_MSEC)


func close() -> void:
	if _watch:
		_watch.cancelled = true
	_show({"code": "", "members": []})


func _follow(job: Job) -> void:
	var status: Dictionary = await _account.send(job, HTTPClient.METHOD_GET, "/v1/queue", Shapes.STATUS)
	leader_searches = job.is_ok() and status["state"] == "waiting"
	if job.is_ok() and status.has("placement"):
		placed.emit(status["placement"])


func _show(party: Dictionary) -> void:
	var told: Array = party["members"]
	if party["code"] == code and told == members:
		return
	code = party["code"]
	members.assign(told)
	leader_searches = leader_searches and is_following()
	changed.emit()
