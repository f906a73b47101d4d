extends Node
## Finds the server and the game's folder, and asks the server what can be hosted. In a game that runs from the editor
## it first writes that folder, as an export would.

## [member problem] is set, or else the other members are.
signal finished
signal progressed(text: String)

const Layout := preload("layout.gd")

## This script is loaded only when needed, as an export may leave out what it uses.
const EDITOR_FOLDER: String = "res://addons/salient/play/hosted_folder.gd"
const NO_SERVER: String = "This copy of the game has no server, so it cannot host."

var problem: String = ""
var program: String = ""
var folder: String = ""
## What salient-server --print-choices has printed.
var choices: Dictionary = {}

var _process_link := SalientProcess.new()
var _running: bool = false
var _scene: String = ""
var _asked: bool = false
var _job: RefCounted


static func has_server() -> bool:
	return OS.has_feature("editor") or FileAccess.file_exists(Layout.shipped_program())


func _init() -> void:
	name = "Preparation"
	add_child(_process_link)


## Does nothing if it has begun already. [param scene] has the game, unless an export preset names one.
func begin(scene: String) -> void:
	if not _running:
		_running = true
		_scene = scene
		_asked = false


func _process(_delta: float) -> void:
	if not _running:
		return
	if _asked:
		_read_choices()
	elif OS.has_feature("editor"):
		_write_folder()
	elif has_server():
		_ask(Layout.shipped_program(), Layout.shipped_game())
	else:
		_finish(NO_SERVER)


func _write_folder() -> void:
	if _job == null:
		var script: GDScript = load(EDITOR_FOLDER)
		_job = script.new(_scene, progressed)
	var result: Dictionary = _job.call(&"step")
	if result.has("problem"):
		_finish("The server's folder was not written: %s" % result["problem"])
	elif result:
		_ask(str(result["program"]), str(result["folder"]))


func _ask(found_program: String, found_folder: String) -> void:
	program = found_program
	folder = found_folder
	_asked = true
	_process_link.start(program, folder, "", "{}")


func _read_choices() -> void:
	for event: Array in _process_link.poll():
		var text: String = event[1]
		match event[0]:
			SalientProcess.EVENT_REPLY:
				choices = JSON.parse_string(text)
			SalientProcess.EVENT_FAILED:
				_finish("The server could not start: %s" % text)
			SalientProcess.EVENT_ENDED:
				_finish("" if choices else "The server could not start: it is of another version of the game")


func _finish(reason: String) -> void:
	problem = reason
	choices = {} if reason else choices
	_running = false
	_job = null
	finished.emit()
