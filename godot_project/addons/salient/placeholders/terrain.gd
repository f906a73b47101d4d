extends Node3D
## Draws the map's height fields as tiles, in more detail near the camera. gdext/internal/terrain chooses and makes them.

## The time budget for each frame.
const BUDGET_USEC: int = 4000
## How far the camera moves before the tiles are chosen again.
const RESELECT_M: float = 8.0

var _link: SalientLink
var _material: Material
var _exact_range: float
var _tiles: Dictionary[int, MeshInstance3D] = {}
## The tiles that were last chosen, and those of them that are yet to be made.
var _wanted := PackedInt64Array()
var _missing: Array[int] = []
var _chosen_at := Vector3.INF
var _has_been_whole: bool = false


## With a range, it draws only the triangles within that, exactly and without indices.
func _init(link: SalientLink, material: Material, exact_range: float) -> void:
	_link = link
	_material = material
	_exact_range = exact_range


func update(viewer: Vector3) -> void:
	if _missing.is_empty():
		if viewer.distance_to(_chosen_at) < RESELECT_M:
			return
		_choose(viewer)
	var deadline: int = Time.get_ticks_usec() + BUDGET_USEC
	while not _missing.is_empty() and Time.get_ticks_usec() < deadline:
		var id: int = _missing.pop_back()
		_add(id)
	if _missing.is_empty() and not _wanted.is_empty():
		_swap()


func _choose(viewer: Vector3) -> void:
	# There are none while the link is still measuring the fields.
	_wanted = _link.get_terrain_tiles(viewer, _exact_range)
	_chosen_at = viewer if _wanted else Vector3.INF
	for id: int in _wanted:
		if not _tiles.has(id):
			_missing.append(id)


func _add(id: int) -> void:
	var tile := MeshInstance3D.new()
	var arrays: Array = _link.get_terrain_tile_arrays(id, _exact_range > 0.0)
	if not arrays.is_empty():
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		tile.mesh = mesh
	tile.material_override = _material
	tile.visible = not _has_been_whole
	_tiles[id] = tile
	add_child(tile)


# The new tiles replace the old all at once, so that the ground has neither gaps nor two layers.
func _swap() -> void:
	var kept: Dictionary[int, MeshInstance3D] = {}
	for id: int in _wanted:
		kept[id] = _tiles[id]
		kept[id].show()
		_tiles.erase(id)
	for tile: MeshInstance3D in _tiles.values():
		tile.free()
	_tiles = kept
	_has_been_whole = true
