extends Node
## A match on this machine for the running scene: its map, a server and bots.
##
## Games that run the same scene share one server, which stops when the last of them has ended,
## however it ended. A game's share lasts while this node is in the tree.

## The server takes players at [param address], which is HOST:PORT.
signal started(address: String)
## The match could not start, or its server has ended.
signal failed(reason: String)
## A step has begun, such as baking.
signal progressed(text: String)

const Command := preload("../bake/command.gd")

var _command: Command
# Counts starts and stops, so that a start that is still waiting can tell that it is void.
var _attempt: int = 0


## Whether this game can start a match. An exported one cannot, as it has no server.
static func available() -> bool:
	return OS.has_feature("editor") and not Engine.is_editor_hint()


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


## Bakes [param level] if its map is stale, and starts a server of [param mode] with [param bots] bots, or joins
## the one that runs. Returns at once. One of [signal started] and [signal failed] follows.
func start(level: Node, bots: int, mode: String = "deathmatch") -> void:
	_stop()
	_start_after(2, _attempt, level.get_instance_id() if level != null else 0, bots, mode)


# CSG builds its meshes at the end of a frame, and the scene's scripts may add to the level in
# _ready. A connection, unlike await, ends quietly if this node is freed meanwhile.
func _start_after(frames: int, attempt: int, level_id: int, bots: int, mode: String) -> void:
	if attempt != _attempt:
		return
	if frames > 0:
		var tree: SceneTree = Engine.get_main_loop()
		tree.process_frame.connect(func() -> void: _start_after(frames - 1, attempt, level_id, bots, mode), CONNECT_ONE_SHOT)
		return
	var level: Node = instance_from_id(level_id)
	if not available():
		failed.emit("an exported game has no server of its own")
	elif level == null or not level.is_inside_tree():
		failed.emit("the level is not in the scene tree")
	else:
		var command := Command.new()
		var problem: String = command.start("play", level, ["--bots", str(bots), "--mode", mode, "--folder", Command.work_folder(level)])
		if problem.is_empty():
			_command = command
		else:
			failed.emit(problem)


func _process(_delta: float) -> void:
	var command: Command = _command
	if command == null:
		return
	var running: bool = command.is_running()
	for line: String in command.read_lines():
		var text: String = line.substr(line.find(" ") + 1).strip_edges()
		match line.get_slice(" ", 0):
			"progress":
				progressed.emit(text)
			"warning":
				push_warning("Salient: " + text)
			"address":
				started.emit(text)
		if _command != command: # A handler has stopped or restarted the match.
			return
	if not running:
		_stop()
		failed.emit(command.errors if not command.errors.is_empty() else "the local server has ended")


func _exit_tree() -> void:
	_stop()


func _stop() -> void:
	_attempt += 1
	_command = null
