extends Node3D
## Draws the server's map unless the scene holds it: one mesh for each chunk, so that Godot can cull them.

const Level := preload("../client/level.gd")
const SHADER := preload("map.gdshader")

var _client: NetClient
## The scene's own level, while the server is on another.
var _hidden: Array[Node3D] = []


func _init(client: NetClient) -> void:
	_client = client


func _ready() -> void:
	var held: bool = Level.holding_map(_client) != null
	if not held and _client._visit.own_map:
		_hide_level(Level.root_of(_client))
	if _client.map_display == NetClient.MapDisplay.ALWAYS or not held:
		add_chunks(self, _client._link, _client.map_material if _client.map_material else _grained())


func _exit_tree() -> void:
	for node: Variant in _hidden:
		if is_instance_valid(node):
			var geometry: Node3D = node
			geometry.show()


# What a camera carries, such as a weapon, is no part of the level.
func _hide_level(node: Node) -> void:
	if node is Camera3D or node is Viewport:
		return
	if (node is GeometryInstance3D or node is GridMap) and (node as Node3D).visible:
		_hidden.append(node)
		(node as Node3D).hide()
	elif node is not CSGShape3D:
		for child: Node in node.get_children():
			_hide_level(child)


static func add_chunks(parent: Node3D, link: SalientLink, material: Material) -> void:
	for i: int in link.get_map_chunk_count():
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, link.get_map_chunk_arrays(i))
		var chunk := MeshInstance3D.new()
		chunk.mesh = mesh
		chunk.material_override = material
		parent.add_child(chunk)


static func _grained() -> Material:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	noise.fractal_octaves = 5
	noise.fractal_gain = 0.8
	var grain: Image = noise.get_seamless_image(256, 256)
	grain.generate_mipmaps()
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"grain", ImageTexture.create_from_image(grain))
	return material
