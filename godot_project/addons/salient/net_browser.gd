@icon("client/icon.svg")
class_name NetBrowser
extends Node
## Finds the game's servers on the local network, and asks any address for its status and round trip.
##
## It sends nothing until a method is called, and no call waits. It needs no [NetClient] and no lobby.
## [codeblock]
## browser.scan_lan()
## var servers: Array[NetServerInfo] = await browser.scan_finished
## [/codeblock]

## A scan has found a server. It comes for each, in every scan.
signal server_found(server: NetServerInfo)
## A scan has ended, about a second after it began. It has every server that it found, by name.
signal scan_finished(servers: Array[NetServerInfo])
## A scan could not be sent, as on a machine with no network. [signal scan_finished] follows.
signal scan_failed(reason: String)
## The server at an address that was given to [method ask] has answered.
signal answered(address: String, server: NetServerInfo)
## That address is wrong, or no server has answered there within 3 seconds.
signal ask_failed(address: String, reason: String)

const _Address := preload("client/address.gd")

## What the last scan has found.
var servers: Array[NetServerInfo] = []

var _link := SalientBrowser.new()
## The request of the running scan, or 0, and what it has found so far.
var _scan: int = 0
var _found: Array[NetServerInfo] = []
## The address of each request that is unanswered.
var _asked: Dictionary[int, String] = {}


func _init() -> void:
	add_child(_link, false, INTERNAL_MODE_FRONT)


# Notifications reach every script in the chain, so a script that extends this one needs no super().
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		process_mode = PROCESS_MODE_ALWAYS
		set_process_internal(true)
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		for result: Array in _link.poll():
			_take.callv(result)


## Looks for servers on the local network, unless a scan is running already. Call it again to keep a list fresh.
func scan_lan() -> void:
	if is_scanning():
		return
	var request: Array = _link.scan()
	_scan = request[0]
	if request[1]:
		_end_scan.call_deferred(request[1])


## Returns whether [signal scan_finished] is to come.
func is_scanning() -> bool:
	return _scan != 0


## Asks the server at an address, written as for [member NetClient.server_address]. [signal answered] or
## [signal ask_failed] follows, with the same text. Many may be asked at once.
func ask(address: String, port: int = 7777) -> void:
	var request: Array = _link.ask(_Address.with_port(address, port))
	if request[1]:
		ask_failed.emit.call_deferred(address, request[1])
	else:
		_asked[request[0]] = address


func _take(request: int, done: bool, problem: String, properties: Dictionary) -> void:
	var server := NetServerInfo.new()
	for property: String in properties:
		server.set(property, properties[property])
	if request == _scan and done:
		_end_scan(problem)
	elif request == _scan:
		_found.append(server)
		server_found.emit(server)
	else:
		var address: String = _asked[request]
		_asked.erase(request)
		if problem:
			ask_failed.emit(address, problem)
		else:
			answered.emit(address, server)


func _end_scan(problem: String) -> void:
	_scan = 0
	servers = _found
	_found = []
	servers.sort_custom(func(a: NetServerInfo, b: NetServerInfo) -> bool: return [a.server_name, a.address] < [b.server_name, b.address])
	if problem:
		scan_failed.emit(problem)
	scan_finished.emit(servers)
