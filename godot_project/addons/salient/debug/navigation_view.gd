@tool
extends Node3D
## Draws the navigation mesh and the found spawn points that a bake has left in its preview file. It loads a few tiles
## in each frame: those near the camera in full, and on a large level the others as coarse squares.

## Another file has been opened, or none.
signal opened

const Teams := preload("../client/teams.gd")
const SHADER := preload("navigation.gdshader")

const FORMAT: String = "salient preview 1"
const GROUND_KINDS: Array[String] = ["reachable", "unreachable"]
const SPAWN_KIND: String = "spawn"
## By the kinds of ground and of links.
const COLORS: Dictionary[String, Color] = {
	"reachable": Color("00a596"), "unreachable": Color("e02800"), "drop": Color("ffe014"), "jump": Color("ff3dee"),
	"ladder": Color("52ff29"), "lift": Color("ff8c00"), "bridge": Color("ffffff"), "breakable floor": Color("ff9eb5"),
	"trigger": Color("9a5cff"),
}
const DETAIL_RANGE_M: float = 150.0
const LOAD_BUDGET_USEC: int = 4000
## The most that the command puts in one array.
const MAX_BATCH_POINTS: int = 16384

## The camera that decides the detail. By default it is the viewport's.
var camera: Camera3D
## The render layers of all that is drawn.
var layers: int = 1
## Draws everything pale.
var faded: bool = false:
	set(value):
		faded = value
		for material: ShaderMaterial in _materials.values():
			material.set_shader_parameter(&"is_faded", faded)
## The found spawn points, each with a "team" and a "transform" in the scene's coordinates.
var spawns: Array[Dictionary] = []
## How many polygons, links and spawn points there are of each kind.
var counts: Dictionary = {}

static var _quad_indices := PackedInt32Array()

var _arrays := PackedByteArray()
var _tiles: Array[_Tile] = []
## The tile to look at next.
var _next: int = 0
## The parent of all that is drawn of each kind.
var _groups: Dictionary[String, Node3D] = {}
var _materials: Dictionary[String, ShaderMaterial] = {}


class _Tile:
	var bounds: AABB
	## Lists of batches. A tile with no far one is always drawn in full.
	var near: Array
	var far: Array
	## The list that is drawn, and its nodes.
	var shown: Array = []
	var nodes: Array[Node] = []


func _init() -> void:
	top_level = true
	for kind: String in COLORS.keys() + [SPAWN_KIND]:
		_groups[kind] = Node3D.new()
		add_child(_groups[kind])
	for kind: String in COLORS:
		_materials[kind] = ShaderMaterial.new()
		_materials[kind].shader = SHADER
		_materials[kind].render_priority = 0 if kind in GROUND_KINDS else 1
		_materials[kind].set_shader_parameter(&"color", COLORS[kind])
		_materials[kind].set_shader_parameter(&"is_ground", kind in GROUND_KINDS)


## Draws nothing if there is no such file, or if it is of another release.
func open(path: String) -> void:
	for group: Node3D in _groups.values():
		for drawn: Node in group.get_children():
			drawn.free()
	_tiles.clear()
	_arrays.clear()
	spawns.clear()
	counts = {}
	var file: FileAccess = FileAccess.open(path, FileAccess.READ) if FileAccess.file_exists(path) else null
	var header: Variant = JSON.parse_string(file.get_line()) if file != null and file.get_line() == FORMAT else null
	if header is Dictionary:
		var fields: Dictionary = header
		_arrays = file.get_buffer(file.get_length() - file.get_position())
		_read(fields)
	opened.emit()


func set_kind_visible(kind: String, shown: bool) -> void:
	_groups[kind].visible = shown


func _read(header: Dictionary) -> void:
	position = _vector(header["origin"])
	counts = header["counts"]
	for fields: Dictionary in header["tiles"]:
		var tile := _Tile.new()
		tile.bounds = AABB(_vector(fields["min"]), _vector(fields["max"]) - _vector(fields["min"]))
		tile.near = fields["near"]
		tile.far = fields.get("far", tile.near)
		_tiles.append(tile)
	for fields: Dictionary in header["spawns"]:
		var team: int = fields["team"]
		var yaw: float = fields["yaw"]
		spawns.append({"team": team, "transform": Transform3D(Basis(Vector3.UP, yaw), position + _vector(fields["feet"]))})
	if not spawns.is_empty():
		counts[SPAWN_KIND] = spawns.size()
		_draw_spawns()


static func _vector(numbers: Variant) -> Vector3:
	var values: PackedFloat64Array = numbers
	return Vector3(values[0], values[1], values[2])


func _process(_delta: float) -> void:
	var eye: Camera3D = camera if camera != null else get_viewport().get_camera_3d()
	if eye == null or not visible:
		return
	var deadline: int = Time.get_ticks_usec() + LOAD_BUDGET_USEC
	for i: int in _tiles.size():
		_next = (_next + 1) % _tiles.size()
		var tile: _Tile = _tiles[_next]
		var wanted: Array = tile.near if _distance_m(eye, tile.bounds) < DETAIL_RANGE_M else tile.far
		if not is_same(wanted, tile.shown):
			_draw_tile(tile, wanted)
			if Time.get_ticks_usec() > deadline:
				return


func _distance_m(eye: Camera3D, bounds: AABB) -> float:
	var from: Vector3 = eye.global_position - position
	if eye.projection != Camera3D.PROJECTION_ORTHOGONAL:
		return from.distance_to(from.clamp(bounds.position, bounds.end))
	# Such a camera stands far back, however close the view.
	from += (bounds.get_center() - from).project(eye.global_basis.z)
	return maxf(eye.size / 2.0, from.distance_to(from.clamp(bounds.position, bounds.end)))


func _draw_tile(tile: _Tile, batches: Array) -> void:
	for drawn: Node in tile.nodes:
		drawn.free()
	tile.nodes.clear()
	tile.shown = batches
	for batch: Dictionary in batches:
		var kind: String = batch["kind"]
		var start: int = batch["start"]
		var end: int = batch["end"]
		var points: PackedVector3Array = bytes_to_var(_arrays.slice(start, end))
		var drawn := MeshInstance3D.new()
		drawn.mesh = _mesh_of(points, kind in GROUND_KINDS)
		_add(drawn, kind, _materials[kind])
		tile.nodes.append(drawn)


static func _mesh_of(points: PackedVector3Array, is_ground: bool) -> ArrayMesh:
	if _quad_indices.is_empty():
		for i: int in range(0, MAX_BATCH_POINTS, 4):
			_quad_indices.append_array([i, i + 1, i + 2, i, i + 2, i + 3])
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	if is_ground:
		arrays[Mesh.ARRAY_INDEX] = _quad_indices.slice(0, (points.size() >> 2) * 6)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES if is_ground else Mesh.PRIMITIVE_LINES, arrays)
	return mesh


# Each is a post in its team's colour, with a cone at eye level that points where it faces.
func _draw_spawns() -> void:
	var post := CapsuleMesh.new()
	post.radius = 0.14
	post.height = 1.8
	post.radial_segments = 8
	post.rings = 2
	var cone := CylinderMesh.new()
	cone.top_radius = 0.0
	cone.bottom_radius = 0.2
	cone.height = 0.7
	cone.radial_segments = 8
	_draw_at_spawns(post, Transform3D(Basis(), Vector3(0.0, 0.9, 0.0)), 0.45)
	_draw_at_spawns(cone, Transform3D(Basis(Vector3.LEFT, PI / 2.0), Vector3(0.0, 1.6, -0.35)), 0.0)


func _draw_at_spawns(mesh: Mesh, pose: Transform3D, darkness: float) -> void:
	var drawn := MultiMeshInstance3D.new()
	drawn.multimesh = MultiMesh.new()
	drawn.multimesh.mesh = mesh
	drawn.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	drawn.multimesh.use_colors = true
	drawn.multimesh.instance_count = spawns.size()
	for i: int in spawns.size():
		var at: Transform3D = spawns[i]["transform"]
		var team: int = spawns[i]["team"]
		drawn.multimesh.set_instance_transform(i, at.translated(-position) * pose)
		drawn.multimesh.set_instance_color(i, Teams.COLORS[team].darkened(darkness))
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.disable_fog = true
	_add(drawn, SPAWN_KIND, material)


func _add(drawn: GeometryInstance3D, kind: String, material: Material) -> void:
	drawn.material_override = material
	drawn.layers = layers
	drawn.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	drawn.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	_groups[kind].add_child(drawn)
