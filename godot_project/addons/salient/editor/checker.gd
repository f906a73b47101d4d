@tool
extends Node
## Checks the mechanics, modes and rules after each save, as Godot accepts much that Salient refuses. The mistakes go to
## the Output, and those of the edited scene's game to its NetClient's warnings.

signal checked

const Design := preload("../design/design.gd")
const Level := preload("../client/level.gd")
const Reports := preload("../client/reports.gd")
const Request := preload("../design/request.gd")
const Warnings := preload("../client/warnings.gd")

## One Ctrl+S saves several files.
const DELAY_S: float = 0.2

## All that the last check found.
var reports: Array = []

var _timer := Timer.new()
var _repeats: bool = false


func _init() -> void:
	name = "SalientChecker"
	_timer.one_shot = true
	_timer.timeout.connect(_check)
	add_child(_timer)


## With repeats, the Output also gets the mistakes that it has had already.
func check_soon(repeats: bool = false) -> void:
	_repeats = _repeats or repeats
	_timer.start(DELAY_S)


func _check() -> void:
	var root: Node = EditorInterface.get_edited_scene_root()
	var scene: String = root.scene_file_path if root != null else ""
	var clients: Array[Node] = []
	if root != null:
		clients = Level.find_all(root, "Node").filter(func(node: Node) -> bool: return node is NetClient)
	# Only a scene with a client is a whole game. A player's scene, say, has some of its scripts.
	var scenes := PackedStringArray([scene] if scene and not clients.is_empty() else [])
	var reply: Dictionary = Request.run("check", {"design": Design.new(scenes).to_data()})
	var own: Array = reply["reports"]
	var before: Array = [] if _repeats else reports
	reports = own + reply.get("others", [])
	_repeats = false
	for report: Dictionary in reports:
		# A running game reports its own.
		if report not in before and not (report in own and EditorInterface.is_playing_scene()):
			Reports.show(report)
	if reports.is_empty() and not before.is_empty():
		print("Salient: no mistakes are left.")
	Warnings.of_scenes[scene] = PackedStringArray(own.map(Reports.describe))
	for client: Node in clients:
		client.update_configuration_warnings()
	checked.emit()
