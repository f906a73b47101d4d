extends Node
## The one server that this game hosts. The node is under the tree's root, so it outlives every scene.

signal started
## The server has stopped, or will not start. [param reason] is "" if it was asked to stop.
signal ended(reason: String, was_running: bool)
## It comes just before [signal ended], so that clients have left by the time a handler of that starts and joins again.
signal ending(reason: String)
signal progressed(text: String)

const Reports := preload("../client/reports.gd")
const _Options := preload("options.gd")
const _Preparation := preload("preparation.gd")
const _Router := preload("router.gd")
const _Server := preload("server.gd")

const STATE_FOLDER: String = "user://salient/hosting"
const NOT_RUNNING: String = "the server is not running"


# One command's wait for its reply.
class _Pending:
	signal answered(reply: Dictionary)


static var _shared: _Server

var state := NetHosting.State.STOPPED
## Those of the last start.
var options: _Options
## Both are 0 unless the server runs.
var port: int = 0
var voice_port: int = 0
var preparation := _Preparation.new()
var router := _Router.new(STATE_FOLDER)

var _process_link := SalientProcess.new()
## Set from the program's start until its end, or until it is told to stop.
var _launched: bool = false
var _pending: Array[_Pending] = []


## Returns the game's server, which is made at the first call.
static func shared() -> _Server:
	if not is_instance_valid(_shared):
		_shared = _Server.new()
		(Engine.get_main_loop() as SceneTree).root.add_child.call_deferred(_shared, false, INTERNAL_MODE_FRONT)
	return _shared


## Returns whether it is starting or running.
static func is_on() -> bool:
	return is_instance_valid(_shared) and _shared.state != NetHosting.State.STOPPED


func _init() -> void:
	name = "SalientHosting"
	process_mode = PROCESS_MODE_ALWAYS
	for part: Node in [_process_link, preparation, router]:
		add_child(part)
	preparation.progressed.connect(progressed.emit)
	preparation.finished.connect(_launch)


## Call it only while the server is stopped. [param scene] is as for a preparation.
func start(wanted: _Options, scene: String) -> void:
	options = wanted
	state = NetHosting.State.STARTING
	preparation.begin(scene)


## Returns whether the program runs, though it may not take players yet.
func is_launched() -> bool:
	return _launched


func stop() -> void:
	if state != NetHosting.State.STOPPED:
		_end("")


## Runs an admin command, and returns its answer as the admin API gives it. That has "error" if it failed.
func run(line: String) -> Dictionary:
	var command: String = line.strip_edges().get_slice(" ", 0)
	var problem: String = NOT_RUNNING
	if state == NetHosting.State.RUNNING:
		problem = _process_link.send(command + " --json" + line.strip_edges().trim_prefix(command))
	if problem:
		return {"error": problem}
	_pending.append(_Pending.new())
	return await _pending[-1].answered


func _launch() -> void:
	if state != NetHosting.State.STARTING or _launched:
		return
	var problem: String = preparation.problem if preparation.problem else options.problem(preparation.choices)
	if problem:
		_end(problem)
		return
	_launched = true
	var settings: String = JSON.stringify(options.to_settings(preparation.choices))
	_process_link.start(preparation.program, preparation.folder, ProjectSettings.globalize_path(STATE_FOLDER), settings)
	progressed.emit("Starting the server…")


func _process(_delta: float) -> void:
	for event: Array in _process_link.poll():
		if _launched: # A handler may have stopped the server.
			_take(event)


func _take(event: Array) -> void:
	var text: String = event[1]
	match event[0]:
		SalientProcess.EVENT_STARTED:
			state = NetHosting.State.RUNNING
			port = event[2]
			voice_port = event[3]
			router.serve(port, voice_port, options.router_lease_s if options.access == NetHosting.Access.INTERNET else 0)
			started.emit()
		SalientProcess.EVENT_REPLY:
			_answer(text)
		SalientProcess.EVENT_REPORT:
			var report: Dictionary = JSON.parse_string(text)
			Reports.show(report)
		SalientProcess.EVENT_PORT_IN_USE:
			_end("Port %d is in use, perhaps by another copy of the game. Close that, or choose another port." % options.port)
		SalientProcess.EVENT_FAILED:
			_end(("The server has stopped: %s" if state == NetHosting.State.RUNNING else "The server could not start: %s") % text)
		SalientProcess.EVENT_ENDED:
			_end("" if state == NetHosting.State.RUNNING else "The server was stopped as it started.")


func _answer(text: String) -> void:
	var json := JSON.new()
	var reply: Dictionary = json.data if json.parse(text) == OK else {"error": text.trim_prefix("error: ")}
	if not _pending.is_empty():
		var oldest: _Pending = _pending.pop_front()
		oldest.answered.emit(reply)


func _end(reason: String) -> void:
	var was_running: bool = state == NetHosting.State.RUNNING
	var unanswered: Array[_Pending] = _pending
	_pending = []
	state = NetHosting.State.STOPPED
	port = 0
	voice_port = 0
	_launched = false
	_process_link.stop()
	router.release()
	ending.emit(reason)
	ended.emit(reason, was_running)
	for command: _Pending in unanswered:
		command.answered.emit({"error": NOT_RUNNING})
