@tool
class_name Terrain3D
extends Node3D
## A stand-in for the addon Terrain3D, with the part of its documented API that the bake uses. Like the addon, it has
## its collision in the physics server, and all over only in the mode Full.

const SIZE = 16


class Region:
	var deleted = false
	var height_map = Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RF)
	var control_map


class Data:
	var regions = {}
	var region_locations = [Vector2i(0, 0), Vector2i(-1, -1), Vector2i(-1, 0)]

	func get_region(location):
		return regions.get(location)


class Assets extends Resource:
	var texture_list = []


class Texture3DAsset:
	var name


@export var version = "1.0.2"
var region_size = SIZE
var vertex_spacing = 0.7
var data = Data.new()
var assets = Assets.new()
var collision_layer = 1
## In version 0.9, zero is the mode Full.
@export var collision_mode = 1:
	set(mode):
		collision_mode = mode
		if mode == 3:
			_collide()
var collision_enabled = true:
	set(enabled):
		collision_enabled = enabled
		if enabled and version.begins_with("0.9"):
			_collide()


func _init():
	for texture in ["meadow", "gravel", "mud"]:
		assets.texture_list.append(Texture3DAsset.new())
		assets.texture_list[-1].name = texture
	for location in data.region_locations:
		var region = Region.new()
		var control = PackedInt32Array()
		for i in SIZE * SIZE:
			var at = location * SIZE + Vector2i(i % SIZE, i / SIZE)
			region.height_map.set_pixel(i % SIZE, i / SIZE, Color(sin(at.x * 12.9 + at.y * 7.3) * 0.3, 0, 0))
			# Gravel to the west, and mud painted over the south. There is one hole.
			control.append(int(at.x < 0) << 27 | 2 << 22 | (200 if at.y >= 10 else 50) << 14 | int(at == Vector2i(5, 5)) << 2)
		region.control_map = Image.create_from_data(SIZE, SIZE, false, Image.FORMAT_RF, control.to_byte_array())
		data.regions[location] = region


# The addon's instancer makes its meshes as children, which are not saved.
func _ready():
	var grass = MeshInstance3D.new()
	grass.mesh = BoxMesh.new()
	add_child(grass)


func _collide():
	var body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_attach_object_instance_id(body, get_instance_id())
	var faces = PackedVector3Array()
	for location in data.region_locations:
		for i in SIZE * SIZE:
			var cell = Vector2i(i % SIZE, i / SIZE)
			# The diagonal runs from a cell's first corner to its last.
			for corners in [[Vector2i(0, 0), Vector2i(1, 0), Vector2i(1, 1)], [Vector2i(0, 0), Vector2i(1, 1), Vector2i(0, 1)]]:
				var points = corners.map(func(corner): return _vertex(location, cell + corner))
				if points.all(func(point): return point.is_finite()):
					faces.append_array(points)
	var shape = PhysicsServer3D.concave_polygon_shape_create()
	PhysicsServer3D.shape_set_data(shape, {"faces": faces, "backface_collision": false})
	PhysicsServer3D.body_add_shape(body, shape)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	tree_exiting.connect(func(): [body, shape].map(PhysicsServer3D.free_rid))


func _vertex(location, sample):
	var at = location * SIZE + sample
	var region = data.get_region(location + sample / SIZE)
	var pixel = sample % SIZE
	if region == null and version.begins_with("1.0"):
		region = data.get_region(location)
		pixel = sample.min(Vector2i.ONE * (SIZE - 1))
	if region == null and version.begins_with("0.9"):
		return Vector3(at.x, 0, at.y) * vertex_spacing
	var height = NAN if region == null or at == Vector2i(5, 5) else region.height_map.get_pixelv(pixel).r
	return Vector3(at.x * vertex_spacing, height, at.y * vertex_spacing)
