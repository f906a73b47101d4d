extends MultiMeshInstance3D
## Draws one mesh many times in one call. In each frame, call clear() and then add() for each instance.

var _count: int = 0


func _init(mesh: Mesh, material: Material) -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = mesh
	multimesh.instance_count = 8
	multimesh.visible_instance_count = 0
	material_override = material


func clear() -> void:
	_count = 0
	multimesh.visible_instance_count = 0


func add(pose: Transform3D, tint: Color) -> void:
	if _count == multimesh.instance_count:
		# Growing the MultiMesh clears its buffer, so this frame's instances are copied over.
		var kept: PackedFloat32Array = multimesh.buffer
		multimesh.instance_count *= 2
		if not kept.is_empty():
			multimesh.buffer = kept + kept
	multimesh.set_instance_transform(_count, pose)
	multimesh.set_instance_color(_count, tint)
	_count += 1
	multimesh.visible_instance_count = _count
