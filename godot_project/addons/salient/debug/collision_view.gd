extends Node3D
## Outlines what the server collides with: the map's triangles, and the boxes of the entities nearby.

const Lines := preload("lines.gd")
const _MapChunks := preload("../placeholders/map_chunks.gd")
const SHADER := preload("edges.gdshader")

const BOX_COLOR := Color(1.0, 0.45, 0.9)
const BOX_RANGE_M: float = 60.0
## The shader has faded out by here.
const TERRAIN_RANGE_M: float = 150.0
## The edges of a box, as pairs of AABB.get_endpoint's corners.
const EDGES: PackedInt32Array = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7]

var _client: NetClient
var _boxes := Lines.new(BOX_COLOR)
var _chunks: _MapChunks


func _init(client: NetClient) -> void:
	_client = client
	var material := ShaderMaterial.new()
	material.shader = SHADER
	_chunks = _MapChunks.new(self, client._link, material, TERRAIN_RANGE_M)
	add_child(_boxes)


func update(_delta: float) -> void:
	_chunks.add_some()
	var ends := PackedVector3Array()
	for entity: NetEntity in _client.get_entities():
		if entity.position.distance_to(_client.local_player.position) < BOX_RANGE_M:
			for corner: int in EDGES:
				ends.append(entity.transform * entity.bounds.get_endpoint(corner))
	_boxes.show_lines(ends)
