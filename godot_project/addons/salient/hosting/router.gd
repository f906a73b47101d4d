extends Node
## Keeps the router's ports open while the hosted server runs. UPnP's calls block for seconds, so a thread makes them.

## [member public_address] or [member problem] has changed.
signal changed

## This script is loaded only when needed, as Godot can be built without UPnP.
const MAPPINGS: String = "res://addons/salient/hosting/mappings.gd"
const POLL_MSEC: int = 50

## HOST:PORT, or "".
var public_address: String = ""
var problem: String = ""

var _folder: String
var _thread := Thread.new()
var _mutex := Mutex.new()
# The mutex guards these three. The number goes up with each change of the mappings that are wanted, which may be null.
var _number: int = 0
var _wanted: RefCounted
var _quitting: bool = false


## The ports that are open are noted in [param folder].
func _init(folder: String) -> void:
	name = "Router"
	_folder = folder


## Closes what a game that was killed has left open for this port. Unless [param lease_s] is 0, it then opens the ports.
func serve(port: int, voice_port: int, lease_s: int) -> void:
	var note: String = _folder.path_join("router-%d.json" % port)
	if lease_s == 0 and not FileAccess.file_exists(note):
		return
	if not ClassDB.class_exists(&"UPNP"):
		_report.call_deferred(_number, "", "This build of the game cannot talk to routers. Forward UDP port %d by hand." % port)
		return
	var script: GDScript = load(MAPPINGS)
	var mappings: RefCounted = script.new(port, voice_port, lease_s, note)
	_want(mappings)
	if not _thread.is_started():
		_thread.start(_work)


## Closes the ports, and returns at once.
func release() -> void:
	_want(null)
	public_address = ""
	problem = ""


# The game is ending, and waits until the ports are closed.
func _exit_tree() -> void:
	if _thread.is_started():
		_mutex.lock()
		_quitting = true
		_mutex.unlock()
		_thread.wait_to_finish()


func _want(mappings: RefCounted) -> void:
	_mutex.lock()
	_number += 1
	_wanted = mappings
	_mutex.unlock()


func _work() -> void:
	var held: RefCounted = null
	while true:
		_mutex.lock()
		var number: int = _number
		var quitting: bool = _quitting
		var wanted: RefCounted = null if quitting else _wanted
		_mutex.unlock()
		if held != null and held != wanted:
			held.call(&"close")
		held = wanted
		if quitting:
			return
		if held != null and held.call(&"renew_if_due"):
			_report.call_deferred(number, held.get(&"public_address"), held.get(&"problem"))
		OS.delay_msec(POLL_MSEC)


func _report(number: int, address: String, reason: String) -> void:
	if number == _number and (address != public_address or reason != problem):
		public_address = address
		problem = reason
		changed.emit()
