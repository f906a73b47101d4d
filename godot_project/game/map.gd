extends Node3D
## Draws the server's map, one mesh for each chunk so that Godot can cull them.

@export var client: NetClient
@export var material: Material


func _ready() -> void:
	client.connected_to_server.connect(_rebuild)


func _rebuild() -> void:
	for old: Node in get_children():
		old.queue_free()
	for i: int in client.get_map_chunk_count():
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, client.get_map_chunk_arrays(i))
		var chunk := MeshInstance3D.new()
		chunk.mesh = mesh
		chunk.material_override = material
		add_child(chunk)
