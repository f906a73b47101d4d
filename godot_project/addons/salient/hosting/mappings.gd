extends RefCounted
## The UDP ports that a router forwards to the hosted server, through UPnP. Every method blocks.
##
## While any is open, a note on disk says so. If the game is killed, the next server on that port closes them, since
## its player may not want them.

## How long to wait for routers, for each of the four kinds of device that Godot asks for.
const DISCOVERY_MSEC: int = 1200
## A lease is renewed at half its length, or this often if that is sooner.
const MAX_RENEWAL_S: int = 300
const NOTE_VERSION: int = 1
const BY_HAND: String = "In its settings, allow UPnP, or forward UDP %s to this computer."
const NO_PUBLIC_ADDRESS: String = "The router has no public address: it is offline, or behind another router or your provider's. Only players on the local network can join."
## The addresses that the Internet cannot reach: private, shared by a provider, link-local, loopback and unset.
const PRIVATE: String = r"^(0|10|127|169\.254|192\.168|192\.0\.0|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\."

## HOST:PORT, or "".
var public_address: String = ""
## Why there is no public address, or why its players have no voice.
var problem: String = ""

## The game's port, and then any for voice.
var _ports: Array[int] = []
var _lease_s: int
var _note: String
var _description: String = str(ProjectSettings.get_setting("application/config/name")).validate_filename().left(32).xml_escape()
var _gateway: UPNPDevice
var _open: Array[int] = []
var _is_permanent: bool = false
var _next_msec: int = 0


## With a lease of 0 it only closes what [param note] lists.
func _init(port: int, voice_port: int, lease_s: int, note: String) -> void:
	_ports.assign([port, voice_port] if voice_port != 0 else [port])
	_lease_s = lease_s
	_note = note


## Returns whether it has asked the router.
func renew_if_due() -> bool:
	if _next_msec == 0:
		_close_leftovers()
		_next_msec = 1
	if _lease_s == 0 or Time.get_ticks_msec() < _next_msec:
		return false
	if _gateway != null:
		_ask()
	# A router that has restarted may answer at another URL.
	if public_address.is_empty() and _discover():
		_ask()
	_next_msec = Time.get_ticks_msec() + mini(_lease_s * 500, MAX_RENEWAL_S * 1000)
	return true


func close() -> void:
	for port: int in _open:
		_gateway.delete_port_mapping(port, "UDP")
	_open.clear()
	if FileAccess.file_exists(_note):
		DirAccess.remove_absolute(_note)


func _discover() -> bool:
	var upnp := UPNP.new()
	upnp.discover(DISCOVERY_MSEC)
	problem = "The router has not answered. " + _by_hand()
	for i: int in upnp.get_device_count():
		var device: UPNPDevice = upnp.get_device(i)
		if device.is_valid_gateway():
			_gateway = device
			return true
		# Which of the two a private address gives depends on the version of Godot's UPnP library.
		if device.igd_status in [UPNPDevice.IGD_STATUS_DISCONNECTED, UPNPDevice.IGD_STATUS_UNKNOWN_DEVICE]:
			problem = NO_PUBLIC_ADDRESS
	return false


func _ask() -> void:
	public_address = ""
	var address: String = _gateway.query_external_address()
	if not address.is_valid_ip_address() or RegEx.create_from_string(PRIVATE).search(address) != null:
		problem = NO_PUBLIC_ADDRESS
		return
	var result: int = _forward(_ports[0])
	if result == UPNP.UPNP_RESULT_CONFLICT_WITH_OTHER_MAPPING:
		problem = "The router gives port %d to another computer. Choose another port." % _ports[0]
	elif result != UPNP.UPNP_RESULT_SUCCESS:
		problem = "The router has refused to open a port. " + _by_hand()
	else:
		public_address = "%s:%d" % [address, _ports[0]]
		var has_voice: bool = _ports.size() == 1 or _forward(_ports[1]) == UPNP.UPNP_RESULT_SUCCESS
		problem = "" if has_voice else "The router has refused port %d, so players from the Internet have no voice chat." % _ports[1]


func _forward(port: int) -> int:
	var result: int = _gateway.add_port_mapping(port, port, _description, "UDP", 0 if _is_permanent else _lease_s)
	if result == UPNP.UPNP_RESULT_ONLY_PERMANENT_LEASE_SUPPORTED and not _is_permanent:
		_is_permanent = true
		return _forward(port)
	if result == UPNP.UPNP_RESULT_CONFLICT_WITH_OTHER_MAPPING: # It is another computer's, and not ours to close.
		_open.erase(port)
	elif result == UPNP.UPNP_RESULT_SUCCESS:
		if port not in _open:
			_open.append(port)
		_write_note()
	return result


func _by_hand() -> String:
	return BY_HAND % ("port %d" % _ports[0] if _ports.size() == 1 else "ports %d and %d" % _ports)


func _write_note() -> void:
	var file: FileAccess = FileAccess.open(_note, FileAccess.WRITE)
	if file != null:
		file.store_string(JSON.stringify({
			"version": NOTE_VERSION, "url": _gateway.igd_control_url, "service": _gateway.igd_service_type, "ports": _open,
			"until": 0.0 if _is_permanent else Time.get_unix_time_from_system() + _lease_s,
		}))


func _close_leftovers() -> void:
	var json := JSON.new()
	if not FileAccess.file_exists(_note) or json.parse(FileAccess.get_file_as_string(_note)) != OK or json.data is not Dictionary:
		return
	var note: Dictionary = json.data
	var until: float = str(note.get("until")).to_float()
	if note.get("ports") is Array and (until == 0.0 or until > Time.get_unix_time_from_system()):
		_gateway = UPNPDevice.new()
		_gateway.igd_control_url = str(note.get("url"))
		_gateway.igd_service_type = str(note.get("service"))
		_gateway.igd_status = UPNPDevice.IGD_STATUS_OK
		for port: Variant in note["ports"]:
			_open.append(str(port).to_int())
	close()
	_gateway = null
