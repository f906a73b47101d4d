extends RefCounted
## Gives a node one mesh for each chunk of the server's map, a few in each frame and the nearest first, and its terrain.

const _Terrain := preload("terrain.gd")

## The time budget for each frame. The last chunk overruns it by a millisecond or two.
const BUDGET_USEC: int = 4000

var _parent: Node3D
var _link: SalientLink
var _material: Material
var _terrain: _Terrain
var _added: int = 0
var _finished: bool = false


## With an exact_range, the terrain has no levels of detail, and ends that far from the camera.
func _init(parent: Node3D, link: SalientLink, material: Material, exact_range: float = 0.0) -> void:
	_parent = parent
	_link = link
	_material = material
	if link.has_terrain():
		_terrain = _Terrain.new(link, material, exact_range)
		_terrain.position = link.get_map_origin()
		parent.add_child(_terrain)


func add_some() -> void:
	if _terrain != null:
		var camera: Camera3D = _parent.get_viewport().get_camera_3d()
		_terrain.update(camera.global_position if camera else _link.get_local_server_position())
	if _finished:
		return
	var deadline: int = Time.get_ticks_usec() + BUDGET_USEC
	# The count is zero while the link is still splitting the map.
	var count: int = _link.get_map_chunk_count()
	while _added < count:
		_add_next()
		_finished = _added == count
		if Time.get_ticks_usec() >= deadline:
			return


func _add_next() -> void:
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _link.get_map_chunk_arrays(_added))
	var chunk := MeshInstance3D.new()
	chunk.mesh = mesh
	chunk.position = _link.get_map_origin()
	chunk.material_override = _material
	_parent.add_child(chunk)
	_added += 1
