extends MultiMeshInstance3D
## The base of what draws many coloured quads in one call, anywhere in the world.

const EXTENT_M: float = 1e6


func _init() -> void:
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	top_level = true
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = QuadMesh.new()
	multimesh.custom_aabb = AABB(Vector3.ONE * -EXTENT_M, Vector3.ONE * 2.0 * EXTENT_M)
