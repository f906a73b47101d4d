extends Node
## Gives a NetClient the address of the server that this game hosts, once that runs.

signal started(address: String)
## The server will not start, or has ended.
signal failed(reason: String)
signal progressed(text: String)

const _Server := preload("../hosting/server.gd")

const NOT_HOSTING: String = "this game is not hosting"

## The server's password, as of [signal started].
var password: String = ""

var _identity: String = ""
## Goes up at each start and each cancel, so that a wait can tell that it is no longer wanted.
var _number: int = 0
var _waiting: bool = false


## Returns whether the game hosts a server, or is starting one.
static func exists() -> bool:
	return _Server.is_on()


## [param identity] is that of the player, who becomes an admin.
func start(identity: String) -> void:
	var server: _Server = _Server.shared()
	if not server.ending.is_connected(_on_ending):
		server.started.connect(_on_started)
		server.ending.connect(_on_ending)
		server.progressed.connect(_on_progressed)
	_identity = identity
	_waiting = true
	_number += 1
	# Deferred, so that every signal comes after connect_to_server has returned.
	_look.call_deferred(_number)


## Stops emitting signals.
func cancel() -> void:
	_waiting = false
	_number += 1


func _look(number: int) -> void:
	if number != _number:
		return
	match _Server.shared().state:
		NetHosting.State.STOPPED:
			failed.emit(NOT_HOSTING)
		NetHosting.State.STARTING:
			progressed.emit("Starting the server…")
		NetHosting.State.RUNNING:
			_on_started()


# An admin cannot be voted out. The server may still ban one for killing teammates, which must not lock out its host.
func _on_started() -> void:
	if not _waiting:
		return
	_number += 1
	var number: int = _number
	var server: _Server = _Server.shared()
	var player: String = "%s --by identity" % _identity
	for command: String in ["remove-admin host", "unban " + player, "pardon " + player]:
		server.run(command)
	await server.run("add-admin host admin --player " + player)
	if number == _number and server.state == NetHosting.State.RUNNING:
		password = server.options.password
		started.emit("127.0.0.1:%d" % server.port)


func _on_ending(reason: String) -> void:
	if _waiting:
		failed.emit(reason if reason else "the host has stopped the server")


func _on_progressed(text: String) -> void:
	if _waiting and _Server.shared().state == NetHosting.State.STARTING:
		progressed.emit(text)
