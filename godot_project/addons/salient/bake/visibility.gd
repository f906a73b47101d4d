@tool
extends RefCounted
## Says how a mesh looks to a player who stands beside it: not there, transparent, or opaque.

## A mesh whose visibility range begins within this distance counts as visible to a player beside it.
const CLOSE_M: float = 1.0

static var _shader_comment := RegEx.create_from_string(r"//.*|/\*[\s\S]*?\*/")
static var _shader_transparency := RegEx.create_from_string(r"\bALPHA\s*[-+*/]?=|\b(?:blend_add|blend_sub|blend_mul|hint_screen_texture)\b")

var _transparent_shaders: Dictionary[Shader, bool] = {}


## Returns why a player beside [param node] does not see it, or "". [param materials] are those of its
## surfaces.
static func why_unseen(node: Node3D, materials: Array[Material]) -> String:
	var instance := node as GeometryInstance3D
	if instance != null:
		if instance.visibility_range_begin > CLOSE_M:
			return "it is drawn only from %s m away" % String.num(instance.visibility_range_begin, 2).trim_suffix(".0")
		if instance.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
			return "it only casts shadows"
		if instance.layers == 0:
			return "it is on no render layer"
		if instance.transparency >= 1.0:
			return "it is wholly transparent"
	var reason: String = ""
	for material: Material in materials:
		reason = _why_material_is_unseen(material as BaseMaterial3D)
		if reason.is_empty():
			break
	return reason


## Whether [param node], or any of its [param materials], lets what is behind it show.
func is_transparent(node: Node3D, materials: Array[Material]) -> bool:
	if node is GeometryInstance3D and (node as GeometryInstance3D).transparency > 0.0:
		return true
	return materials.any(_is_material_transparent)


static func _why_material_is_unseen(material: BaseMaterial3D) -> String:
	if material == null or material.next_pass != null:
		return ""
	if material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED and material.albedo_color.a <= 0.0:
		return "it is wholly transparent"
	if material.billboard_mode != BaseMaterial3D.BILLBOARD_DISABLED:
		return "it turns to face the camera"
	# If the minimum and maximum distances are swapped, the material fades out far away instead.
	var fades_in: bool = material.distance_fade_min_distance < material.distance_fade_max_distance
	if material.distance_fade_mode != BaseMaterial3D.DISTANCE_FADE_DISABLED and fades_in and material.distance_fade_min_distance > CLOSE_M:
		return "it fades out near the camera"
	return ""


func _is_material_transparent(material: Material) -> bool:
	var standard := material as BaseMaterial3D
	if standard != null:
		var blends: bool = standard.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED or standard.blend_mode != BaseMaterial3D.BLEND_MODE_MIX
		return blends or standard.refraction_enabled or standard.proximity_fade_enabled
	var shader: Shader = (material as ShaderMaterial).shader if material is ShaderMaterial else null
	if shader == null:
		return false
	if not _transparent_shaders.has(shader):
		_transparent_shaders[shader] = _shader_transparency.search(_shader_comment.sub(shader.code, "", true)) != null
	return _transparent_shaders[shader]
