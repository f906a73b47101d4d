extends Node
## Sends a lobby one request at a time, in the order asked, and tries again while it is down or busy.

## Emitted in each frame. Every wait is on this signal, so emitting it once more ends all cancelled jobs.
signal ticked

const Address := preload("address.gd")
const Connection := preload("connection.gd")
const _Job := preload("job.gd")
const Schemas := preload("schemas.gd")

const FIRST_RETRY_MSEC: int = 250
const SLOWEST_RETRY_MSEC: int = 5000

var address := Address.new("")
var trusted: X509Certificate

var _connection := Connection.new()
var _schemas := Schemas.new()
var _waiting: Array[_Job] = []
# A separate generator, as a game may give the global one the same seed for every player.
var _random := RandomNumberGenerator.new()


func _init() -> void:
	name = "Requests"
	process_mode = PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_connection.poll()
	ticked.emit()


## Changes the lobby's URL. The caller must have cancelled every job.
func point_at(url: String) -> void:
	address = Address.new(url)
	_connection.close()
	_connection.outcome = Connection._Outcome.SILENT


func wait(job: _Job, msec: int) -> void:
	var until: int = Time.get_ticks_msec() + msec
	while job.is_ok() and Time.get_ticks_msec() < until:
		await ticked


## Returns the response, checked against [param schema], or else fails the job. A request that was already
## sent when the job is cancelled still returns its response.
func send(job: _Job, method: HTTPClient.Method, path: String, schema: Dictionary, content: Dictionary = {}, token: String = "") -> Dictionary:
	if address.problem and job.is_ok():
		await ticked # So that the failure comes after the call returns, like any other.
		job.fail(address.problem)
	var headers: PackedStringArray = ["Content-Type: application/json"]
	if token:
		headers.append("Authorization: Bearer " + token)
	var give_up_at: int = Time.get_ticks_msec() + job.retry_for_msec
	var delay_msec: int = FIRST_RETRY_MSEC
	while await _exchange(job, method, path, headers, JSON.stringify(content) if content else ""):
		job.retry_reason = _retry_reason()
		if job.retry_reason.is_empty():
			return _response(job, schema)
		if _connection.status >= 500: # The host's other addresses may work.
			_connection.fail_over()
		if path == job.unrepeatable and method == HTTPClient.METHOD_POST and (_connection.outcome == Connection._Outcome.SILENT or _connection.status >= 500):
			job.fail(job.retry_reason, _Job.UNANSWERED)
			break
		# Random jitter keeps many clients from retrying at the same moment.
		var wait_msec: int = maxi(delay_msec, _connection.retry_after_s * 1000) + _random.randi_range(0, delay_msec)
		if Time.get_ticks_msec() + wait_msec > give_up_at:
			job.fail(job.retry_reason + (" Give it a minute." if _connection.status > 0 else " Check its URL and your connection, and try again."))
		await wait(job, wait_msec)
		delay_msec = mini(delay_msec * 2, SLOWEST_RETRY_MSEC)
	return {}


## Makes one attempt when it is the job's turn, and returns whether it was made. The connection holds the
## outcome until the next await.
func _exchange(job: _Job, method: HTTPClient.Method, path: String, headers: PackedStringArray, content: String) -> bool:
	_waiting.append(job)
	while job.is_ok() and _waiting[0] != job:
		await ticked
	var going: bool = job.is_ok()
	if going:
		_connection.begin(address, trusted, method, path, headers, content)
		await ticked
		while _connection.outcome == Connection._Outcome.PENDING:
			await ticked
	_waiting.erase(job)
	return going


## Returns why the request is worth retrying, or "" if it is not.
func _retry_reason() -> String:
	if _connection.outcome == Connection._Outcome.SILENT:
		return "The lobby at %s does not answer." % address.text
	if _connection.outcome == Connection._Outcome.ANSWERED and (_connection.status in [408, 429] or _connection.status >= 500):
		return _refusal()["error"]
	return ""


func _response(job: _Job, schema: Dictionary) -> Dictionary:
	if _connection.outcome == Connection._Outcome.UNTRUSTED:
		job.fail("There is no secure connection to %s. Check that it serves https, with a certificate for that name which the system or Trusted Certificate vouches for." % address.text)
	elif _connection.outcome == Connection._Outcome.UNENCRYPTED:
		job.fail(Address.IN_CLEAR)
	elif _connection.outcome == Connection._Outcome.ANSWERED and _connection.status != HTTPClient.RESPONSE_OK:
		var refusal: Dictionary = _refusal()
		job.fail(str(refusal["error"]), str(refusal["code"]))
	else:
		var response: Variant = _parse(schema) if _connection.outcome == Connection._Outcome.ANSWERED else null
		if response != null:
			return response
		job.fail("%s does not answer as a lobby does. Check the URL." % address.text)
	return {}


func _refusal() -> Dictionary:
	var refusal: Variant = _parse(Schemas.REFUSAL)
	if refusal == null: # The body may be a proxy's page, or a redirect. That is not followed, as it could take a secret elsewhere.
		var hint: String = " Check the URL." if _connection.status < 500 and _connection.status not in [408, 429] else ""
		return {"code": "", "error": "%s answers with HTTP status %d.%s" % [address.text, _connection.status, hint]}
	return {"code": refusal["code"], "error": "The lobby says: %s." % refusal["error"]}


func _parse(schema: Dictionary) -> Variant:
	return _schemas.parse(_connection.body.get_string_from_utf8(), schema)
