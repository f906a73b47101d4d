extends WorldEnvironment
## Fits the graphics settings to the machine.

## The view distance with software rendering, in metres: as far as the server shows players.
const SOFTWARE_VIEW_DISTANCE: float = 280.0
## The window's size with software rendering. That is cheaper than scaling the 3D view, which adds a pass over
## every pixel.
const SOFTWARE_WINDOW := Vector2i(800, 450)
## The Compatibility renderer draws a light much brighter when it casts shadows.
const SUN_ENERGY: Dictionary[bool, float] = {true: 0.27, false: 0.9}

@export var camera: Camera3D
@export var sun: DirectionalLight3D


static func is_software() -> bool:
	var adapter: String = RenderingServer.get_video_adapter_name().to_lower()
	return "llvmpipe" in adapter or "swiftshader" in adapter


func _ready() -> void:
	if is_software():
		camera.far = SOFTWARE_VIEW_DISTANCE
		# Any other size is the user's choice.
		if get_window().size == get_window().content_scale_size and not get_window().has_meta(&"fitted"):
			get_window().size = SOFTWARE_WINDOW
		get_window().set_meta(&"fitted", true)
	set_fine(not is_software())
	# The fog is opaque just before the far plane, which hides where the map is cut off.
	environment.fog_depth_end = camera.far * 0.97


## Turns shadows and anti-aliasing on or off.
func set_fine(fine: bool) -> void:
	sun.shadow_enabled = fine
	sun.light_energy = SUN_ENERGY[fine]
	get_viewport().msaa_3d = Viewport.MSAA_4X if fine else Viewport.MSAA_DISABLED
