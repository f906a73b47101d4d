extends CanvasLayer
## Tints the view while the camera is under water, and makes the surfaces of the map's waters.

const OPACITY: float = 0.7
const TINT := Color(0.08, 0.25, 0.33, 0.6)

var _client: NetClient


## Takes an entry of SalientLink.get_map_waters.
static func surface_of(water: Dictionary) -> MeshInstance3D:
	var size: Vector3 = water["size"]
	var centre: Vector3 = water["centre"]
	var yaw: float = water["yaw"]
	var rgba: int = water["rgba"]
	var material := StandardMaterial3D.new()
	material.albedo_color = Color(Color.hex(rgba), OPACITY)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.roughness = 0.25
	var plane := PlaneMesh.new()
	plane.size = Vector2(size.x, size.z)
	plane.material = material
	var surface := MeshInstance3D.new()
	surface.mesh = plane
	surface.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	surface.transform = Transform3D(Basis(Vector3.UP, yaw), centre + Vector3.UP * size.y / 2.0)
	return surface


func _init(client: NetClient) -> void:
	_client = client
	layer = -1
	var veil := ColorRect.new()
	veil.color = TINT
	veil.mouse_filter = Control.MOUSE_FILTER_IGNORE
	veil.set_anchors_preset(Control.PRESET_FULL_RECT)
	add_child(veil)


func update(_delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	visible = camera != null and _client.space.get_water_depth(camera.global_position) > 0.0
