## One HTTP connection to a lobby, which is kept between requests. It never waits: poll it in each frame.
##
## HTTPRequest would shake hands anew for each poll of the queue, and time out by the game's time scale.

const Address := preload("address.gd")

enum Outcome { PENDING, ANSWERED, SILENT, UNTRUSTED, TOO_LARGE }

const MAX_BODY_BYTES: int = 1 << 20
## Longer than the lobby gives itself, so that its reason is heard.
const TIMEOUT_MSEC: int = 12000
## A lobby serves only so many connections at once.
const IDLE_MSEC: int = 8000
## HTTPClient takes one step in each poll, and a slow frame should not cost a step.
const STEPS_PER_FRAME: int = 8

var outcome: Outcome = Outcome.SILENT
var status: int = 0
var retry_after_s: int = 0
var body := PackedByteArray()

var _http := HTTPClient.new()
var _request: Callable
var _dial: Callable
var _sent: bool = false
var _dialled: bool = false
var _began_msec: int = 0


func begin(address: Address, trusted: X509Certificate, method: HTTPClient.Method, path: String, headers: PackedStringArray, content: String) -> void:
	outcome = Outcome.PENDING
	status = 0
	retry_after_s = 0
	body = PackedByteArray()
	_began_msec = Time.get_ticks_msec()
	_request = _http.request.bind(method, address.prefix + path, headers, content)
	_dial = _http.connect_to_host.bind(address.host, address.port, TLSOptions.client(trusted) if address.secure else null)
	_sent = false
	_dialled = false
	if _http.get_status() != HTTPClient.STATUS_CONNECTED:
		_dial_or_give_up()


func close(why: Outcome = Outcome.SILENT) -> void:
	_http.close()
	if outcome == Outcome.PENDING:
		outcome = why


func poll() -> void:
	for i: int in STEPS_PER_FRAME:
		if outcome == Outcome.PENDING:
			_step()
	if Time.get_ticks_msec() - _began_msec > (TIMEOUT_MSEC if outcome == Outcome.PENDING else IDLE_MSEC):
		close()


func _step() -> void:
	_http.poll()
	if status == 0 and _sent and _http.has_response():
		status = _http.get_response_code()
		for header: String in _http.get_response_headers():
			if header.to_lower().begins_with("retry-after:"):
				retry_after_s = header.get_slice(":", 1).strip_edges().left(4).to_int()
	match _http.get_status():
		HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING:
			pass
		HTTPClient.STATUS_TLS_HANDSHAKE_ERROR:
			close(Outcome.UNTRUSTED)
		HTTPClient.STATUS_BODY:
			_read()
		HTTPClient.STATUS_CONNECTED when not _sent:
			_sent = true
			if _request.call() != OK:
				_dial_or_give_up()
		HTTPClient.STATUS_CONNECTED when status > 0:
			outcome = Outcome.ANSWERED
		_:
			_dial_or_give_up()


# The other end may have closed a connection that was kept, which says nothing of a new one.
func _dial_or_give_up() -> void:
	if _dialled or status > 0 or _dial.call() != OK:
		close()
	_dialled = true
	_sent = false


func _read() -> void:
	body.append_array(_http.read_response_body_chunk())
	var promised_bytes: int = _http.get_response_body_length()
	if maxi(body.size(), promised_bytes) > MAX_BODY_BYTES:
		close(Outcome.TOO_LARGE)
	elif _http.get_status() == HTTPClient.STATUS_CONNECTED:
		outcome = Outcome.ANSWERED
	elif _http.get_status() == HTTPClient.STATUS_DISCONNECTED and promised_bytes < 0:
		close(Outcome.ANSWERED)
