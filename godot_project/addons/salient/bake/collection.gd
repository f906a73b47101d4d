@tool
extends RefCounted
## A scene's geometry and markers, in the form that [code]salient bake[/code] reads: a line that names the
## format, a line of JSON, and the arrays of numbers that the JSON points into. Shapes are stored as Godot has
## them. The command triangulates them, as it is far faster at that.

const FORMAT: String = "salient collection 1"

var _shapes: Array[Dictionary] = []
var _surfaces: Array[Dictionary] = []
var _parts: Array[Dictionary] = []
var _markers: Array[Dictionary] = []
var _named: Array[Dictionary] = []
var _diagnostics: Array[Dictionary] = []
var _numbers := PackedByteArray()
var _surface_indices: Dictionary[Material, int] = {}


## Adds a shape and returns its index. [param size] is its extent along each axis.
func add_solid(kind: String, size: Vector3) -> int:
	return _add_shape({"kind": kind, "numbers": _store(PackedVector3Array([size]).to_byte_array())})


func add_plane(plane: Plane) -> int:
	var numbers := PackedFloat32Array([plane.x, plane.y, plane.z, plane.d])
	return _add_shape({"kind": "plane", "numbers": _store(numbers.to_byte_array())})


func add_heights(width: int, heights: PackedFloat32Array) -> int:
	return _add_shape({"kind": "heights", "width": width, "numbers": _store(heights.to_byte_array())})


## [param kind] is "triangles" or "strip". With no [param indices], the points count in order.
func add_mesh(kind: String, points: PackedVector3Array, indices := PackedInt32Array()) -> int:
	return _add_shape({"kind": kind, "numbers": _store(points.to_byte_array()), "indices": _store(indices.to_byte_array())})


## Adds one instance of a shape for each of [param transforms].
func add_instances(path: String, shape: int, material: Material, transforms: Array[Transform3D]) -> void:
	var columns := PackedVector3Array()
	for at: Transform3D in transforms:
		columns.append_array([at.basis.x, at.basis.y, at.basis.z, at.origin])
	_parts.append({"path": path, "shape": shape, "surface": _surface(material), "places": _store(columns.to_byte_array())})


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


func save(path: String, map_name: String) -> Error:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var header: Dictionary = {
		"name": map_name, "shapes": _shapes, "surfaces": _surfaces, "parts": _parts, "markers": _markers,
		"named": _named, "notes": _diagnostics,
	}
	var stored: bool = file.store_line(FORMAT) and file.store_line(JSON.stringify(header, "", true, true))
	return OK if stored and file.store_buffer(_numbers) else ERR_FILE_CANT_WRITE


func _add_shape(shape: Dictionary) -> int:
	_shapes.append(shape)
	return _shapes.size() - 1


func _store(bytes: PackedByteArray) -> Array[int]:
	_numbers.append_array(bytes)
	return [_numbers.size() - bytes.size(), _numbers.size()]


func _surface(material: Material) -> int:
	if not _surface_indices.has(material):
		_surface_indices[material] = _surfaces.size()
		_surfaces.append({"name": _name_of(material), "color": _color_of(material).clamp().to_rgba32() >> 8})
	return _surface_indices[material]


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
