extends Node3D
## Draws the server's map unless the scene already contains it: one mesh for each chunk, so that Godot can
## cull them.

const FromMap := preload("../library/nodes/from_map.gd")
const Level := preload("../client/level.gd")
const _MapChunks := preload("map_chunks.gd")
const Water := preload("water.gd")
const SHADER := preload("map.gdshader")

var _client: NetClient
## The nodes of the scene's own level, hidden while the server is on another map.
var _hidden: Array[Node3D] = []
## The map's meshes, or null if the scene holds the map.
var _chunks: _MapChunks
## The default material, and the thread that makes its noise texture, which takes longer than a frame.
var _grained: ShaderMaterial
var _grain_thread := Thread.new()


func _init(client: NetClient) -> void:
	_client = client


func _ready() -> void:
	var held: bool = Level.holding_map(_client) != null
	if not held and _client._net_session.own_map:
		_hide_level(Level.root_of(_client))
	if _client.map_display == NetClient.MapDisplay.ALWAYS or not held:
		_chunks = _MapChunks.new(self, _client._link, _client.map_material if _client.map_material else _start_grained())
		for water: Dictionary in _client._link.get_map_waters():
			add_child(Water.surface_of(water))
	if not held:
		add_child(FromMap.new(_client))


func update(_delta: float) -> void:
	if _chunks != null:
		_chunks.add_some()
	if _grain_thread.is_started() and not _grain_thread.is_alive():
		var grain: Image = _grain_thread.wait_to_finish()
		_grained.set_shader_parameter(&"grain", ImageTexture.create_from_image(grain))


func _exit_tree() -> void:
	if _grain_thread.is_started():
		_grain_thread.wait_to_finish()
	for node: Variant in _hidden:
		if is_instance_valid(node):
			var geometry: Node3D = node
			geometry.show()


# Hides the level's nodes, but not a camera's children, such as a weapon.
func _hide_level(node: Node) -> void:
	if node is Camera3D or node is Viewport:
		return
	if (node is GeometryInstance3D or node is GridMap) and (node as Node3D).visible:
		_hidden.append(node)
		(node as Node3D).hide()
	elif node is not CSGShape3D:
		for child: Node in node.get_children(node is not NetClient):
			_hide_level(child)


func _start_grained() -> Material:
	_grained = ShaderMaterial.new()
	_grained.shader = SHADER
	_grain_thread.start(_make_grain)
	return _grained


static func _make_grain() -> Image:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	noise.fractal_octaves = 5
	noise.fractal_gain = 0.8
	var grain: Image = noise.get_seamless_image(256, 256)
	grain.generate_mipmaps()
	return grain
