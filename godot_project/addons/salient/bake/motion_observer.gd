@tool
extends RefCounted
## Observes a running scene for a moment, to find nodes that are moved by something outside it, such as an
## autoload. A file beside the scene passes them on to the editor and [code]salient bake[/code].

const Scope := preload("scope.gd")

const FILE_SUFFIX: String = ".moving.txt"
const FILE_HEADER: String = "# Play saw these nodes move, so every bake leaves them out. Each Play writes this file again."
## A node moves if it changes between every two samples. One that a script positions once does not.
const SAMPLES: int = 3
const PHYSICS_FRAMES_BETWEEN_SAMPLES: int = 4

var _level: Node
var _samples: int = 0
var _next_sample_frame: int = 0
## By instance id: the last sampled state of each node that has changed in every sample so far.
var _states: Dictionary[int, int] = {}


func _init(level: Node) -> void:
	_level = level


static func file_of(level: Node) -> String:
	return level.scene_file_path.get_basename() + FILE_SUFFIX


## Returns the nodes that the file beside the scene names.
static func recorded(level: Node) -> Array[Node]:
	var nodes: Array[Node] = []
	if not FileAccess.file_exists(file_of(level)):
		return nodes
	for line: String in FileAccess.get_file_as_string(file_of(level)).split("\n", false):
		var node: Node = level.get_node_or_null(line.strip_edges()) if not line.begins_with(FILE_HEADER) else null
		if node != null:
			nodes.append(node)
	return nodes


## Replaces that file, or deletes it if none of [param nodes] is in the saved scene.
static func record(level: Node, nodes: Array[Node]) -> Error:
	var lines: PackedStringArray = [FILE_HEADER]
	for node: Node in nodes:
		if node.owner != null or node == level:
			lines.append(level.get_path_to(node))
	var path: String = file_of(level)
	var exists: bool = FileAccess.file_exists(path)
	if lines.size() == 1 or level.scene_file_path.is_empty():
		return DirAccess.remove_absolute(path) if exists else OK
	var text: String = "\n".join(lines) + "\n"
	if exists and FileAccess.get_file_as_string(path) == text:
		return OK
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	return OK if file != null and file.store_string(text) else ERR_FILE_CANT_WRITE


## Call it in every frame, until it returns true.
func step() -> bool:
	if _samples < SAMPLES and Engine.get_physics_frames() >= _next_sample_frame:
		_sample()
		_samples += 1
		_next_sample_frame = Engine.get_physics_frames() + PHYSICS_FRAMES_BETWEEN_SAMPLES
	return _samples == SAMPLES


## Returns the nodes that were seen to move, in the tree's order.
func moved() -> Array[Node]:
	var nodes: Array[Node] = []
	for id: int in _states:
		if is_instance_id_valid(id):
			nodes.append(instance_from_id(id))
	return nodes


func _sample() -> void:
	var states: Dictionary[int, int] = {}
	for node: Node in Scope.nodes(_level) if _samples == 0 else moved():
		if node is not Node3D:
			continue
		var state: int = _state_of(node as Node3D)
		if _samples == 0 or state != _states[node.get_instance_id()]:
			states[node.get_instance_id()] = state
	_states = states


static func _state_of(node: Node3D) -> int:
	if node is MultiMeshInstance3D and (node as MultiMeshInstance3D).multimesh != null:
		return hash([node.transform, (node as MultiMeshInstance3D).multimesh.buffer])
	if node is MeshInstance3D:
		return hash([node.transform, (node as MeshInstance3D).get_aabb()])
	return hash(node.transform)
