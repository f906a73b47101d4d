## One HTTP connection to a lobby, kept alive between requests. It never blocks: poll it in each frame.
##
## HTTPRequest would make a new TLS handshake for each poll of the queue, and its timeout follows the game's
## time scale. HTTPClient, if given a host name, would try only its first address.

const _Address := preload("address.gd")
const Resolver := preload("resolver.gd")

## UNENCRYPTED means that nothing was sent, as it would have left this machine without TLS.
enum _Outcome { PENDING, ANSWERED, SILENT, UNTRUSTED, UNENCRYPTED, TOO_LARGE }

const MAX_BODY_BYTES: int = 1 << 20
## Longer than the lobby's own timeout, so that its error response arrives.
const TIMEOUT_MSEC: int = 12000
## How long one address may take to connect before the next is tried. Each attempt gets longer, so that a slow
## network succeeds too.
const FIRST_TURN_MSEC: int = 2000
const TURN_GROWTH_MSEC: int = 1000
## An idle connection is closed after this long, as a lobby serves only so many at once.
const IDLE_MSEC: int = 8000
## An older connection is not reused, so that a change in DNS is noticed even while the old address answers.
const MAX_AGE_MSEC: int = 60000
## HTTPClient advances one step in each poll, so several polls a frame keep a low frame rate from slowing it.
const STEPS_PER_FRAME: int = 8

var outcome: _Outcome = _Outcome.SILENT
var status: int = 0
var retry_after_s: int = 0
var body := PackedByteArray()

var _http := HTTPClient.new()
var _resolver := Resolver.new()
var _address: _Address
var _tls: TLSOptions
var _request: Callable
var _began_msec: int = 0
var _resolving: bool = false
## Whether the request began on a connection that an earlier one had made.
var _reused: bool = false
var _sent: bool = false
## The IP address being tried, and those still to try.
var _ip: String = ""
var _waiting_ips: Array[String] = []
var _dialled_msec: int = 0
var _turn_msec: int = 0
## The outcome if none of them connects.
var _dial_failure: _Outcome = _Outcome.SILENT


func begin(address: _Address, trusted: X509Certificate, method: HTTPClient.Method, path: String, headers: PackedStringArray, content: String) -> void:
	outcome = _Outcome.PENDING
	status = 0
	retry_after_s = 0
	body = PackedByteArray()
	_began_msec = Time.get_ticks_msec()
	_address = address
	_tls = TLSOptions.client(trusted, address.host) if address.secure else null
	var framing: PackedStringArray = ["Host: " + address.authority]
	# HTTPClient gives no length for an empty body, and some proxies refuse that.
	if method != HTTPClient.METHOD_GET:
		framing.append("Content-Length: %d" % content.to_utf8_buffer().size())
	_request = _http.request.bind(method, address.prefix + path, framing + headers, content)
	_sent = false
	_reused = _http.get_status() == HTTPClient.STATUS_CONNECTED and _began_msec - _dialled_msec < MAX_AGE_MSEC
	if not _reused:
		_look_up()


func close(why: _Outcome = _Outcome.SILENT) -> void:
	_http.close()
	_resolver.cancel()
	_resolving = false
	if outcome == _Outcome.PENDING:
		outcome = why


## Closes the connection, and has the next one try the host's other addresses first.
func fail_over() -> void:
	_resolver.demote(_ip)
	close()


func poll() -> void:
	for i: int in STEPS_PER_FRAME:
		if outcome == _Outcome.PENDING:
			_step()
	var elapsed_msec: int = Time.get_ticks_msec() - _began_msec
	if outcome == _Outcome.PENDING and elapsed_msec > TIMEOUT_MSEC:
		fail_over()
	elif outcome != _Outcome.PENDING and elapsed_msec > IDLE_MSEC:
		close()


func _step() -> void:
	if _resolving:
		if _resolver.poll():
			_dial_first()
		return
	_http.poll()
	if status == 0 and _sent and _http.has_response():
		status = _http.get_response_code()
		for header: String in _http.get_response_headers():
			if header.to_lower().begins_with("retry-after:"):
				retry_after_s = header.get_slice(":", 1).strip_edges().left(4).to_int()
	match _http.get_status():
		HTTPClient.STATUS_CONNECTING:
			if not _waiting_ips.is_empty() and Time.get_ticks_msec() - _dialled_msec > _turn_msec:
				_waiting_ips.append(_ip)
				_turn_msec += TURN_GROWTH_MSEC
				_dial_next()
		HTTPClient.STATUS_REQUESTING:
			pass
		HTTPClient.STATUS_TLS_HANDSHAKE_ERROR:
			_dial_failure = _Outcome.UNTRUSTED
			_dial_next()
		HTTPClient.STATUS_BODY:
			_read()
		HTTPClient.STATUS_CONNECTED when not _sent:
			_sent = true
			if _request.call() != OK:
				_recover()
		HTTPClient.STATUS_CONNECTED when status > 0:
			outcome = _Outcome.ANSWERED
		_:
			_recover()


func _recover() -> void:
	if _reused and status == 0:
		# The other end may have closed a kept-alive connection, so a new one may well work.
		_look_up()
	elif _sent:
		fail_over()
	else:
		_dial_next()


func _look_up() -> void:
	_http.close()
	_resolver.begin(_address.host)
	_resolving = true
	_reused = false
	_sent = false
	_ip = ""


func _dial_first() -> void:
	_resolving = false
	_waiting_ips.assign(_resolver.addresses().filter(_address.allows))
	_turn_msec = FIRST_TURN_MSEC
	_dial_failure = _Outcome.UNENCRYPTED if _address.loopback_only and _waiting_ips.is_empty() else _Outcome.SILENT
	_dial_next()


# A connection attempt that fails at once is noticed from the status, at the next step.
func _dial_next() -> void:
	_resolver.demote(_ip)
	if _waiting_ips.is_empty():
		close(_dial_failure)
		return
	_ip = _waiting_ips.pop_front()
	_dialled_msec = Time.get_ticks_msec()
	_http.connect_to_host(_ip, _address.port, _tls)


func _read() -> void:
	body.append_array(_http.read_response_body_chunk())
	var promised_bytes: int = _http.get_response_body_length()
	if maxi(body.size(), promised_bytes) > MAX_BODY_BYTES:
		close(_Outcome.TOO_LARGE)
	elif _http.get_status() == HTTPClient.STATUS_CONNECTED:
		outcome = _Outcome.ANSWERED
	elif _http.get_status() == HTTPClient.STATUS_DISCONNECTED and promised_bytes < 0:
		close(_Outcome.ANSWERED)
