@tool
extends RefCounted
## A scene's geometry and markers, in the form that [code]salient bake[/code] reads: a line that names the
## format, a line of JSON, and the arrays of numbers that the JSON points into. Shapes are stored as Godot has
## them. The command triangulates them, as it is far faster at that.

const FORMAT: String = "salient collection 1"
## The colour of a surface that has only a name. The command picks one by that.
const _COLOR_BY_NAME: int = 1 << 24

## Whether it comes from a glTF file, and not from a scene.
var is_gltf: bool = false

var _shapes: Array[Dictionary] = []
var _surfaces: Array[Dictionary] = []
var _parts: Array[Dictionary] = []
var _markers: Array[Dictionary] = []
var _named: Array[Dictionary] = []
var _diagnostics: Array[Dictionary] = []
## The transforms of each part. They are packed by [method save], which may run on another thread.
var _transforms: Array[Array] = []
var _numbers := PackedByteArray()
var _surface_indices: Dictionary[Variant, int] = {}


## Adds a shape and returns its index. [param size] is its extent along each axis.
func add_solid(kind: String, size: Vector3) -> int:
	return _add_shape({"kind": kind, "numbers": _store(PackedVector3Array([size]).to_byte_array())})


func add_plane(plane: Plane) -> int:
	var numbers := PackedFloat32Array([plane.x, plane.y, plane.z, plane.d])
	return _add_shape({"kind": "plane", "numbers": _store(numbers.to_byte_array())})


## [param heights] are 32-bit floats, row by row. [param surfaces] are materials or names. [param paint] has the bytes of
## the images that give its holes and choose among those surfaces, by the names that the command knows.
func add_heights(width: int, heights: PackedByteArray, surfaces: Array = [], paint: Dictionary[String, PackedByteArray] = {}) -> int:
	var images: Dictionary = {}
	for image: String in paint:
		images[image] = _store(paint[image])
	return _add_shape({"kind": "heights", "width": width, "numbers": _store(heights), "surfaces": surfaces.map(_surface), "paint": images})


## [param kind] is "triangles" or "strip". With no [param indices], the points count in order.
func add_mesh(kind: String, points: PackedVector3Array, indices := PackedInt32Array()) -> int:
	return _add_shape({"kind": kind, "numbers": _store(points.to_byte_array()), "indices": _store(indices.to_byte_array())})


## Adds one instance of a shape for each of [param transforms]. [param surface] is a material, a name or null.
func add_instances(path: String, shape: int, surface: Variant, transforms: Array[Transform3D]) -> void:
	_parts.append({"path": path, "shape": shape, "surface": _surface(surface)})
	_transforms.append(transforms)


## Adds a spawn point or a fixture.
func add_marker(path: String, fields: Dictionary) -> void:
	var marker: Dictionary = {"path": path}
	for key: String in fields:
		var value: Variant = fields[key]
		if value is Vector3:
			var vector: Vector3 = value
			value = {"x": vector.x, "y": vector.y, "z": vector.z}
		marker[key] = value
	_markers.append(marker)


## Adds a glTF object whose name makes it a spawn point or a fixture.
func add_named_marker(path: String, name: String, corners: PackedVector3Array, material: Material) -> void:
	_named.append({"path": path, "name": name, "corners": _store(corners.to_byte_array()), "surface": _surface(material)})


## Records a warning: something that the designer may expect is not in the map.
func warn(path: String, text: String) -> void:
	_diagnostics.append({"path": path, "text": text, "warning": true})


## Records that a node is left out because the scene asks for that.
func skip(path: String, text: String) -> void:
	_diagnostics.append({"path": path, "text": text})


## It uses no node or resource, so any thread may call it.
func save(path: String, map_name: String) -> Error:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	for i: int in _parts.size():
		var columns := PackedVector3Array()
		for at: Transform3D in _transforms[i]:
			columns.append_array([at.basis.x, at.basis.y, at.basis.z, at.origin])
		_parts[i]["places"] = _store(columns.to_byte_array())
	var header: Dictionary = {
		"name": map_name, "shapes": _shapes, "surfaces": _surfaces, "parts": _parts, "markers": _markers,
		"named": _named, "notes": _diagnostics, "gltf": is_gltf,
	}
	var stored: bool = file.store_line(FORMAT) and file.store_line(JSON.stringify(header, "", true, true))
	return OK if stored and file.store_buffer(_numbers) else ERR_FILE_CANT_WRITE


func _add_shape(shape: Dictionary) -> int:
	_shapes.append(shape)
	return _shapes.size() - 1


# The command reads four bytes at a time, so the end is padded.
func _store(bytes: PackedByteArray) -> Array[int]:
	var start: int = _numbers.size()
	_numbers.append_array(bytes)
	while _numbers.size() % 4 != 0:
		_numbers.append(0)
	return [start, _numbers.size()]


func _surface(surface: Variant) -> int:
	var material: Material = surface if surface is Material else null
	var is_name: bool = surface is String or surface is StringName
	var key: Variant = material
	if is_name:
		key = str(surface)
	if not _surface_indices.has(key):
		_surface_indices[key] = _surfaces.size()
		if is_name:
			_surfaces.append({"name": key, "color": _COLOR_BY_NAME})
		else:
			_surfaces.append({"name": _name_of(material), "color": _color_of(material).clamp().to_rgba32() >> 8})
	return _surface_indices[key]


static func _name_of(material: Material) -> String:
	if material == null:
		return "default"
	if material.resource_name.is_empty() and not material.is_built_in():
		return material.resource_path.get_file().get_basename()
	return material.resource_name


static func _color_of(material: Material) -> Color:
	if material is BaseMaterial3D:
		return (material as BaseMaterial3D).albedo_color
	if material is ShaderMaterial:
		for parameter: StringName in [&"albedo", &"albedo_color", &"color"]:
			var value: Variant = (material as ShaderMaterial).get_shader_parameter(parameter)
			if value is Color:
				return value
	return Color("b0aba0")
