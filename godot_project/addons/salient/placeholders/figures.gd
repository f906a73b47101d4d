extends Node3D
## Draws every player who has no scene, in two calls. gdext/internal/figure poses them on their hitboxes.

const SHADER := preload("figure.gdshader")

## The length of an instance in a MultiMesh's buffer: a transform, a colour and custom data.
const INSTANCE_FLOATS: int = 20

## How many players were drawn in the last frame.
var count: int = 0

var _client: NetClient
var _capsules: MultiMesh
var _boxes: MultiMesh


func _init(client: NetClient) -> void:
	_client = client
	position = client.space.get_map_origin()
	var capsule := CapsuleMesh.new()
	capsule.radius = 1.0
	capsule.height = 4.0
	capsule.radial_segments = 8
	capsule.rings = 1
	var box := BoxMesh.new()
	box.size = Vector3.ONE * 2.0
	_capsules = _add_batch(capsule)
	_boxes = _add_batch(box)


func update(_delta: float) -> void:
	var wanted: PackedByteArray = _client._players.placeholder_rows
	var player: NetLocalPlayer = _client.local_player
	if not wanted.is_empty():
		var seen_from_outside: bool = _client.camera_offset != Vector3.ZERO or _client.aim_at_crosshair
		wanted[0] = int(seen_from_outside and player.scene == null and player.team != 0 and not _client.kill_cam.playing)
	count = wanted.count(1)
	var camera: Camera3D = get_viewport().get_camera_3d()
	var buffers: Array = _client._link.pose_figures(wanted, camera.global_position if camera else player.position, player.zoom)
	_fill.callv([_capsules] + buffers.slice(0, 2))
	_fill.callv([_boxes] + buffers.slice(2))


func _fill(batch: MultiMesh, buffer: PackedFloat32Array, instances: int) -> void:
	@warning_ignore("integer_division")
	var capacity: int = buffer.size() / INSTANCE_FLOATS
	if batch.instance_count != capacity:
		batch.visible_instance_count = 0
		batch.instance_count = capacity
	batch.buffer = buffer
	batch.visible_instance_count = instances


func _add_batch(mesh: Mesh) -> MultiMesh:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"team_colors", PackedColorArray(range(NetPlayer.SOLO + 1).map(_client.get_team_color)))
	material.set_shader_parameter(&"is_box", mesh is BoxMesh)
	var batch := MultiMeshInstance3D.new()
	batch.material_override = material
	batch.multimesh = MultiMesh.new()
	batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	batch.multimesh.use_colors = true
	batch.multimesh.use_custom_data = true
	batch.multimesh.mesh = mesh
	# Fixed bounds save Godot from working them out for every part in every frame.
	var bounds: AABB = _client.space.get_bounds()
	batch.multimesh.custom_aabb = AABB(bounds.position - position, bounds.size).grow(500.0)
	add_child(batch)
	return batch.multimesh
