extends Node
## Provides a local match for a NetClient. The first request starts one, and later requests update it.

signal started(address: String)
signal failed(reason: String)
signal progressed(text: String)

## This script is loaded only when needed, as an export may leave it out.
const LOCAL_MATCH: String = "res://addons/salient/play/local_match.gd"
const NO_ADDRESS: String = "there is no server address. Set server_address on the NetClient, or run the game with: -- --server HOST:PORT"

var _match: Node
var _address: String = ""
var _waiting: bool = false


func start(level: Node, bots: int, mode: String, teams: int, game: SalientGame) -> void:
	_waiting = true
	_address = ""
	if _match != null:
		_match.call(&"start", level, bots, mode, teams, game)
		return
	var script: GDScript = load(LOCAL_MATCH) if ResourceLoader.exists(LOCAL_MATCH) else null
	if script == null or not script.call(&"available"):
		# Deferred, so that the failure is signalled after connect_to_server returns, like any other.
		_on_failed.call_deferred(NO_ADDRESS)
		return
	_match = script.new()
	_match.connect(&"started", _on_started, CONNECT_DEFERRED)
	_match.connect(&"failed", _on_failed, CONNECT_DEFERRED)
	_match.connect(&"progressed", _on_progressed, CONNECT_DEFERRED)
	add_child(_match)
	_on_progressed.call_deferred("Starting a local match…")
	_match.call(&"start", level, bots, mode, teams, game)


## Stops emitting signals, but leaves the match running.
func cancel() -> void:
	_waiting = false


func stop() -> void:
	_address = ""
	if _match != null:
		_match.queue_free()
		_match = null


func _on_started(address: String) -> void:
	if _match == null or _address:
		return
	_address = address
	if _waiting:
		started.emit(address)


func _on_failed(reason: String) -> void:
	stop()
	if _waiting:
		failed.emit(reason)


func _on_progressed(text: String) -> void:
	if _waiting and _address.is_empty():
		progressed.emit(text)
