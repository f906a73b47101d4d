@tool
extends RefCounted
## Reads collision that is not in the scene's bodies: that of the addons Terrain3D and HTerrain, and whatever a node
## hands over through [constant METHOD]. A project may have neither addon, so they are known by their names.

const _Collection := preload("collection.gd")
const _Geometry := preload("geometry.gd")
const Motion := preload("motion.gd")

## The method by which any node hands over its collision.
const METHOD: StringName = &"_get_salient_collision"
## The metadata of a Terrain3D or an HTerrain that names the surface of each of its textures.
const SURFACES: StringName = &"salient_surfaces"

# Terrain3DCollision.CollisionMode, from version 1.0 on. Before that, collision is all over whenever it is enabled.
const _DISABLED: int = 0
const _FULL_GAME: int = 3
# HTerrainData's channels.
const _SPLAT: int = 2
const _COLOR: int = 3
const _SPLAT_INDEX: int = 6
const _SPLAT_WEIGHT: int = 7

var _collection: _Collection
var _geometry: _Geometry


func _init(collection: _Collection, geometry: _Geometry) -> void:
	_collection = collection
	_geometry = geometry


static func has_own_collision(node: Node) -> bool:
	return is_addon(node) or _scripts_hand_over(node)


static func is_addon(node: Node) -> bool:
	return _is_a(node, &"Terrain3D") or _is_hterrain(node)


## Whether every kind of bake can call the node. The editor and the command run only tool scripts.
static func is_readable(node: Node) -> bool:
	var script: Script = script_of(node)
	return script == null or script.is_tool() or node.is_class("Terrain3D") and not _scripts_hand_over(node)


## Returns the node's script, even if the command has removed it.
static func script_of(node: Node) -> Script:
	var removed: Array = node.get_meta(Motion.REMOVED_SCRIPT, [node.get_script()])
	return removed[0]


## Whether an addon's terrain has collision in Godot.
static func is_colliding(node: Node) -> bool:
	return node.get(&"collision_mode") != _DISABLED if _has_collision_modes(node) else node.get(&"collision_enabled")


## Whether [param child] is something that a designer has put under an addon's terrain, and not a part of the terrain.
static func is_placed_on(node: Node, child: Node) -> bool:
	return child.owner != null and is_addon(node) and not _scripts_hand_over(node)


## Whether [param child] is the body that a Terrain3D makes for the editor, which has the same ground again.
static func is_own_body(node: Node, child: Node) -> bool:
	if child is not StaticBody3D or not _is_a(node, &"Terrain3D"):
		return false
	if node.has_method(&"get_collision_rid"): # before version 1.0
		return node.call(&"get_collision_rid") == (child as StaticBody3D).get_rid()
	var collision: Object = node.get(&"collision")
	return collision != null and collision.call(&"get_rid") == (child as StaticBody3D).get_rid()


## Gives an addon's terrain collision all over, for [code]salient verify[/code]. By default a Terrain3D has it only near
## the camera.
static func collide_everywhere(node: Node, is_bare: bool, layers: int) -> void:
	if not is_readable(node) or not is_bare and not is_colliding(node):
		return
	if is_bare:
		node.set(&"collision_layer", layers)
	if _has_collision_modes(node):
		node.set(&"collision_mode", _FULL_GAME)
	else:
		node.set(&"collision_enabled", true)


func add_addon(path: String, node: Node3D) -> void:
	if _is_hterrain(node):
		_add_hterrain(path, node)
	else:
		_add_terrain_3d(path, node)


func add_handed_over(path: String, node: Node) -> void:
	var handed: Variant = node.call(METHOD)
	if handed is not Array:
		_collection.warn(path, "its %s() must return an Array of Dictionaries" % METHOD)
		return
	var entries: Array = handed
	for i: int in entries.size():
		var problem: String = _problem_of(entries[i])
		if problem:
			_collection.warn(path, "entry %d of its %s() is left out, as %s" % [i, METHOD, problem])
		else:
			var entry: Dictionary = entries[i]
			_add_entry(path, entry, (node as Node3D).global_transform if node is Node3D else Transform3D.IDENTITY)


static func _problem_of(given: Variant) -> String:
	if given is not Dictionary:
		return "it is not a Dictionary"
	var entry: Dictionary = given
	for key: Variant in entry:
		if str(key) not in ["shape", "transform", "surfaces", "cell_surfaces"]:
			return "it has the key \"%s\", which is not shape, transform, surfaces or cell_surfaces" % str(key)
	if entry.get("shape") is not Shape3D:
		return "its shape is not a Shape3D"
	if entry.get("transform", Transform3D.IDENTITY) is not Transform3D:
		return "its transform is not a Transform3D"
	if typeof(entry.get("surfaces", [])) not in [TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY]:
		return "its surfaces are not an Array of materials or names"
	if not entry.has("cell_surfaces"):
		return ""
	if entry["shape"] is not HeightMapShape3D or entry["cell_surfaces"] is not PackedByteArray:
		return "cell_surfaces must be a PackedByteArray, and go with a HeightMapShape3D"
	var heights: HeightMapShape3D = entry["shape"]
	var cells: PackedByteArray = entry["cell_surfaces"]
	var count: int = (heights.map_width - 1) * (heights.map_depth - 1)
	return "" if cells.size() == count else "it has %d cell_surfaces for %d cells" % [cells.size(), count]


func _add_entry(path: String, entry: Dictionary, parent: Transform3D) -> void:
	var local: Transform3D = entry.get("transform", Transform3D.IDENTITY)
	var surfaces: Array = type_convert(entry.get("surfaces", []), TYPE_ARRAY)
	if entry.has("cell_surfaces"):
		var heights: HeightMapShape3D = entry["shape"]
		var index: int = _collection.add_heights(heights.map_width, heights.map_data.to_byte_array(), surfaces, {"cells": entry["cell_surfaces"]})
		_collection.add_instances(path, index, null, [parent * local])
	else:
		var shape: Shape3D = entry["shape"]
		_geometry.add_shape_instances(path, shape, null if surfaces.is_empty() else surfaces[0], [parent * local])


func _add_terrain_3d(path: String, terrain: Node3D) -> void:
	if _is_before(terrain, "0.9.3"):
		_collection.warn(path, "it is left out, as Terrain3D %s cannot be read; update that addon to 1.0" % terrain.get(&"version"))
		return
	var data: Object = terrain.get(&"data")
	var locations: Array = [] if data == null else type_convert(data.get(&"region_locations"), TYPE_ARRAY)
	if locations.is_empty():
		_collection.warn(path, "it has no regions; add one, or set its data_directory")
		return
	var material: Object = terrain.get(&"material")
	if material != null and material.get(&"ground_level") != null and material.get(&"world_background") != 0:
		_collection.warn(path, "it blends its outer edges into its World Background, and the map does not; set that to None in its material")
	var size: int = terrain.get(&"region_size")
	var spacing: float = terrain.get(&"vertex_spacing")
	var surfaces: Array = _named(terrain, _terrain_3d_textures(terrain))
	# With no neighbour, a region's last cells end at a height of zero in version 0.9, repeat its last samples in 1.0, and
	# are holes later.
	var edge_m: float = 0.0 if _is_before(terrain, "1.0") else NAN
	var repeats_edge: bool = _is_before(terrain, "1.1") and not _is_before(terrain, "1.0")
	# Sorted, so that the order of loading does not change the map.
	locations = locations.duplicate()
	locations.sort()
	for location: Vector2i in locations:
		var heights: PackedByteArray = _with_border(data, location, size, &"height_map", repeats_edge, edge_m)
		var control: PackedByteArray = _with_border(data, location, size, &"control_map", repeats_edge, 0.0)
		# Its cells have the other diagonal than a HeightMapShape3D's, so the rows are reversed and then mirrored back.
		var middle: Vector2 = (Vector2(location) + Vector2(0.5, 0.5)) * size * spacing
		var at := Transform3D(Basis.from_scale(Vector3(spacing, 1.0, -spacing)), Vector3(middle.x, 0.0, middle.y))
		_collection.add_instances(path, _collection.add_heights(size + 1, heights, surfaces, {"terrain3d_control": control}), null, [at])


# Returns one of a region's maps with the first samples of the regions after it, and its rows reversed.
static func _with_border(data: Object, location: Vector2i, size: int, map: StringName, repeats_edge: bool, missing: float) -> PackedByteArray:
	var image: Image = Image.create_empty(size + 1, size + 1, false, Image.FORMAT_RF)
	image.fill(Color(missing, 0.0, 0.0))
	var own: Image = _region_map(data, location, map)
	for step: Vector2i in [Vector2i.ZERO, Vector2i(1, 0), Vector2i(0, 1), Vector2i.ONE]:
		var extent: Vector2i = Vector2i(size, size) - step * (size - 1)
		var next: Image = _region_map(data, location + step, map)
		if next != null:
			image.blit_rect(next, Rect2i(Vector2i.ZERO, extent), step * size)
		elif repeats_edge and own != null:
			image.blit_rect(own, Rect2i(step * (size - 1), extent), step * size)
	image.flip_y()
	return image.get_data()


static func _region_map(data: Object, location: Vector2i, map: StringName) -> Image:
	var region: Object = data.call(&"get_region", location)
	return null if region == null or region.get(&"deleted") else region.get(map)


static func _terrain_3d_textures(terrain: Node3D) -> PackedStringArray:
	var names := PackedStringArray()
	var assets: Resource = terrain.get(&"assets")
	if assets == null:
		return names
	var textures: Array = assets.get(&"texture_list")
	# In a game it frees its list of textures, once it has uploaded them.
	if textures.is_empty() and not assets.is_built_in():
		assets = ResourceLoader.load(assets.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
		textures = assets.get(&"texture_list")
	for texture: Object in textures:
		names.append("" if texture == null else str(texture.get(&"name")))
	return names


func _add_hterrain(path: String, terrain: Node3D) -> void:
	var data: Object = terrain.call(&"get_data")
	var side: int = 0 if data == null else data.call(&"get_resolution")
	if side < 2:
		_collection.warn(path, "it has no data; set its Data Directory")
		return
	var paint: Dictionary[String, PackedByteArray] = {"hterrain_color": _pixels(data, _COLOR)}
	if terrain.call(&"get_shader_type") == "Array":
		paint["hterrain_indices"] = _pixels(data, _SPLAT_INDEX)
		paint["hterrain_weights"] = _pixels(data, _SPLAT_WEIGHT)
	else:
		paint["hterrain_splats"] = _pixels(data, _SPLAT)
	var heights: PackedFloat32Array = data.call(&"get_all_heights")
	var from_corner: Transform3D = terrain.call(&"get_internal_transform")
	var shape: int = _collection.add_heights(side, heights.to_byte_array(), _named(terrain, _hterrain_textures(terrain)), paint)
	_collection.add_instances(path, shape, null, [from_corner.translated_local(Vector3(side - 1, 0.0, side - 1) / 2.0)])


# Returns all the images of one of HTerrain's channels, one after another, as RGBA.
static func _pixels(data: Object, channel: int) -> PackedByteArray:
	var pixels := PackedByteArray()
	var count: int = data.call(&"get_map_count", channel)
	for index: int in count:
		var kept: Image = data.call(&"get_image", channel, index)
		var image := Image.new()
		if kept != null:
			image.copy_from(kept)
		else:
			# Outside the editor it keeps only the texture, whose import may have lost detail.
			var texture: Texture2D = data.call(&"get_texture", channel, index)
			if texture == null or image.load_png_from_buffer(FileAccess.get_file_as_bytes(texture.resource_path)) != OK:
				break
		image.clear_mipmaps()
		image.convert(Image.FORMAT_RGBA8)
		pixels.append_array(image.get_data())
	return pixels


static func _hterrain_textures(terrain: Node3D) -> PackedStringArray:
	const ALBEDO: int = 0
	const SEPARATE_TEXTURES: int = 0
	var names := PackedStringArray()
	var texture_set: Object = terrain.call(&"get_texture_set")
	if texture_set == null or texture_set.call(&"get_mode") != SEPARATE_TEXTURES:
		return names
	var count: int = texture_set.call(&"get_slots_count")
	for slot: int in count:
		var texture: Texture2D = texture_set.call(&"get_texture", slot, ALBEDO)
		names.append("" if texture == null or texture.is_built_in() else texture.resource_path.get_file().get_basename())
	return names


# Returns the surface of each texture that a terrain can have. Its metadata comes before the textures' own names.
static func _named(terrain: Node, textures: PackedStringArray) -> Array:
	const MOST: int = 32
	var chosen: Array = type_convert(terrain.get_meta(SURFACES, []), TYPE_ARRAY)
	var surfaces: Array = []
	for i: int in maxi(MOST, chosen.size()):
		if i < chosen.size() and chosen[i]:
			surfaces.append(chosen[i])
		else:
			surfaces.append(textures[i] if i < textures.size() and textures[i] else "terrain %d" % i)
	return surfaces


static func _has_collision_modes(terrain: Node) -> bool:
	return not _is_hterrain(terrain) and not _is_before(terrain, "1.0")


static func _is_before(terrain_3d: Node, version: String) -> bool:
	return str(terrain_3d.get(&"version")).naturalcasecmp_to(version) < 0


static func _is_hterrain(node: Node) -> bool:
	return _lineage(node).any(func(script: Script) -> bool:
		return script.get_global_name() == &"HTerrain" or script.resource_path.get_file() == "hterrain.gd")


static func _is_a(node: Node, type: StringName) -> bool:
	return node.is_class(type) or _lineage(node).any(func(script: Script) -> bool: return script.get_global_name() == type)


static func _scripts_hand_over(node: Node) -> bool:
	if node.has_method(METHOD):
		return true
	var script: Script = script_of(node)
	return node.has_meta(Motion.REMOVED_SCRIPT) and script.get_script_method_list().any(
			func(method: Dictionary) -> bool: return method["name"] == METHOD)


# Returns the node's script and those that it extends.
static func _lineage(node: Node) -> Array[Script]:
	var scripts: Array[Script] = []
	var script: Script = script_of(node)
	while script != null:
		scripts.append(script)
		script = script.get_base_script()
	return scripts
