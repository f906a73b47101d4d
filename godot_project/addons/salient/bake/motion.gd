@tool
extends RefCounted
## Works out which nodes of a scene move during a game, and why. It only reads the scene and runs none of it,
## so the editor, Play and [code]salient bake[/code] all get the same answer.

const Scope := preload("scope.gd")
const _ScriptMotion := preload("script_motion.gd")
const MotionObserver := preload("motion_observer.gd")

## The metadata of a node whose script was removed: that script, and its variables' values.
const REMOVED_SCRIPT: StringName = &"salient_removed_script"
const SEEN: String = "Play saw it move"

static var _animated_property := RegEx.create_from_string("^(?:%s|blend_shapes/.*)$" % _ScriptMotion.PLACEMENT)

var _level: Node
var _causes: Dictionary[Node, String] = {}
var _played: Dictionary[Node, bool] = {}
## Each script's analysis, by the script and the functions that the scene connects to signals.
var _scripts: Dictionary[Array, _ScriptMotion] = {}
## The nodes that have yet to be read, and those that are read after all the scripts.
var _pending: Array[Node] = []
var _mixers: Array[Node] = []
var _remotes: Array[Node] = []


## Without [param at_once], call [method step] until it returns false.
func _init(level: Node, at_once: bool = true) -> void:
	_level = level
	_pending = [level]
	while at_once and step():
		pass


## Reads one node, and returns whether there are more.
func step() -> bool:
	if _pending.is_empty():
		return false
	var node: Node = Scope.take_next(_pending, true)
	if node != null:
		_read_script(node)
	if node is AnimationMixer:
		_mixers.append(node)
	elif node is RemoteTransform3D:
		_remotes.append(node)
	if _pending.is_empty():
		for mixer: AnimationMixer in _mixers.filter(is_instance_valid):
			_read_animations(mixer)
		_read_remote_transforms(_remotes.filter(is_instance_valid))
		for seen: Node in MotionObserver.recorded(_level):
			_add(seen, SEEN)
	return not _pending.is_empty()


## Replaces a node's script with [param base], which may be null. The old script is kept as metadata, for the
## analysis.
static func replace_script(node: Node, base: Script) -> void:
	var script: Script = node.get_script()
	var values: Dictionary = {}
	for property: Dictionary in script.get_script_property_list():
		var variable: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_STORAGE and property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			values[variable] = node.get(variable)
	node.set_script(base)
	for variable: String in values:
		node.set(variable, values[variable])
	node.set_meta(REMOVED_SCRIPT, [script, values])


## Whether [param node] is a body that physics or a game's code is meant to move.
static func is_moving_body(node: Node) -> bool:
	return node is AnimatableBody3D or node is PhysicsBody3D and node is not StaticBody3D


## Sets [param seen] as the nodes that moved during Play, and saves those whose motion the scene does not
## explain.
func record(seen: Array[Node]) -> Error:
	for node: Node in _causes.keys():
		if _causes[node] == SEEN:
			_causes.erase(node)
	var unexplained: Array[Node] = []
	for node: Node in seen:
		if mover_of(node) == null and _holds_scenery(node) and not _is_on_moving_body(node as Node3D):
			unexplained.append(node)
			_add(node, SEEN)
	return MotionObserver.record(_level, unexplained)


## Returns the moving node that carries [param node], which may be itself, or null if it stays still.
func mover_of(node: Node) -> Node:
	if _causes.is_empty() or Scope.is_declared_solid(node):
		return null
	while node is Node3D:
		if _causes.has(node):
			return node
		node = (node as Node3D).get_parent_node_3d()
	return null


## Returns the cause of motion of a node from [method mover_of], as a clause for a message.
func cause_of(mover: Node) -> String:
	return _causes[mover]


func _add(node: Node, cause: String) -> void:
	if node is Node3D and not _causes.has(node):
		_causes[node] = cause


func _read_script(node: Node) -> void:
	var removed: Array = node.get_meta(REMOVED_SCRIPT, [])
	var script: Script = removed[0] if removed else node.get_script()
	if script is not GDScript:
		return
	var key: Array = [script, _handlers(node)]
	if not _scripts.has(key):
		_scripts[key] = _ScriptMotion.new(script, _handlers(node))
	var motion: _ScriptMotion = _scripts[key]
	var saved: Dictionary = removed[1] if removed else {}
	var exported: Dictionary = {}
	for variable: String in motion.outline.exports:
		exported[variable] = saved.get(variable) if removed else node.get(variable)
	var script_name: String = "a built-in script" if script.is_built_in() else script.resource_path.get_file()
	for target: Node in motion.moved_nodes(_level, node, exported):
		_add(target, "%s moves it" % script_name)
	for target: Node in motion.played_nodes(_level, node, exported):
		_played[target] = true


# Returns the methods of a node that the saved scene connects to signals.
static func _handlers(node: Node) -> PackedStringArray:
	var methods := PackedStringArray()
	for connection: Dictionary in node.get_incoming_connections():
		var source: Signal = connection["signal"]
		var handler: Callable = connection["callable"]
		if connection["flags"] & CONNECT_PERSIST and not _ScriptMotion.is_rebuild(source.get_name()):
			methods.append(handler.get_method())
	return methods


# A track whose keys are all equal moves nothing. An imported file often has one for every node.
func _read_animations(mixer: AnimationMixer) -> void:
	var root: Node = mixer.get_node_or_null(mixer.root_node)
	if root == null:
		return
	var first_values: Dictionary[Array, Variant] = {}
	for animation_name: String in _playable(mixer):
		var animation: Animation = mixer.get_animation(animation_name)
		for track: int in animation.get_track_count():
			var path: NodePath = animation.track_get_path(track)
			var target: Node = root.get_node_or_null(String(path).get_slice(":", 0))
			if not _ScriptMotion.is_placed_by(target, path.get_concatenated_subnames()):
				continue
			for value: Variant in _placements(animation, track):
				if value != first_values.get_or_add([path, typeof(value), animation.track_get_type(track)], value):
					_add(target, "the animation \"%s\" moves it" % animation_name)
					break


func _playable(mixer: AnimationMixer) -> PackedStringArray:
	var player := mixer as AnimationPlayer
	if player == null or _played.has(player) or _handlers(player):
		return mixer.get_animation_list()
	return [player.autoplay] if player.has_animation(player.autoplay) else []


# Returns the keys of a track that animates a node's transform, and none for any other track.
static func _placements(animation: Animation, track: int) -> Array:
	var type: Animation.TrackType = animation.track_get_type(track)
	var animates_transform: bool = type in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D, Animation.TYPE_SCALE_3D, Animation.TYPE_BLEND_SHAPE]
	if type in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
		animates_transform = _animated_property.search(animation.track_get_path(track).get_concatenated_subnames().get_slice(":", 0)) != null
	var values: Array = []
	if animates_transform and animation.track_is_enabled(track):
		for key: int in animation.track_get_key_count(track):
			if type == Animation.TYPE_BEZIER:
				values.append(animation.bezier_track_get_key_value(track, key))
			else:
				values.append(animation.track_get_key_value(track, key))
	return values


# One RemoteTransform3D may move another, so this repeats until a pass finds nothing new.
func _read_remote_transforms(remotes: Array[Node]) -> void:
	var known: int = -1
	while known != _causes.size():
		known = _causes.size()
		for remote: RemoteTransform3D in remotes:
			if mover_of(remote) != null or _is_on_moving_body(remote):
				_add(remote.get_node_or_null(remote.remote_path), "a RemoteTransform3D moves it")


# Whether a node has anything to bake. A camera or a light that moves does not affect the map.
static func _holds_scenery(node: Node) -> bool:
	if node is Camera3D or Scope.excludes(node):
		return false
	if node is GeometryInstance3D or node is GridMap or node is CollisionShape3D or node is CollisionPolygon3D or node is StaticBody3D:
		return true
	return node.has_method(&"_salient_marker") or Scope.children(node).any(_holds_scenery)


static func _is_on_moving_body(node: Node3D) -> bool:
	return node != null and (is_moving_body(node) or _is_on_moving_body(node.get_parent_node_3d()))
