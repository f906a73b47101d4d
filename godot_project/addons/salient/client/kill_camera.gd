extends Camera3D
## Takes the view while a kill cam plays, and then gives it back. It looks like the camera that it replaces.

const COPIED: Array[StringName] = [&"near", &"far", &"keep_aspect", &"cull_mask", &"environment", &"attributes", &"compositor"]

var _kill_cam: NetKillCam
var _replaced: Camera3D
var _unzoomed_fov: float = 70.0


func _init(client: NetClient) -> void:
	_kill_cam = client.kill_cam


func _ready() -> void:
	_replaced = get_viewport().get_camera_3d()
	if _replaced != null and _replaced != self:
		_unzoomed_fov = _replaced.fov
		for property: StringName in COPIED:
			set(property, _replaced.get(property))
	make_current()


func _exit_tree() -> void:
	if is_instance_valid(_replaced) and _replaced != self and _replaced.is_inside_tree():
		_replaced.make_current()


func update(_delta: float) -> void:
	global_transform = _kill_cam._view
	fov = rad_to_deg(2.0 * atan(tan(deg_to_rad(_unzoomed_fov) / 2.0) / _kill_cam._zoom))
