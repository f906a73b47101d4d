extends RefCounted
## Gives a node one mesh for each chunk of the server's map, a few in each frame and the nearest first.

## The time budget for each frame. The last chunk overruns it by a millisecond or two.
const BUDGET_USEC: int = 4000

var _parent: Node3D
var _link: SalientLink
var _material: Material
var _added: int = 0
var _finished: bool = false


func _init(parent: Node3D, link: SalientLink, material: Material) -> void:
	_parent = parent
	_link = link
	_material = material


func add_some() -> void:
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
	chunk.material_override = _material
	_parent.add_child(chunk)
	_added += 1
