extends Node3D
## Fits the picture to the machine, and logs what becomes of the connection.

## How far a machine with no graphics card draws, in metres: as far as the server shows players.
const SOFTWARE_VIEW_DISTANCE: float = 280.0
## Its window. That is cheaper than scaling the 3D view, which adds a pass over every pixel.
const SOFTWARE_WINDOW := Vector2i(800, 450)

@onready var _client: NetClient = $NetClient
@onready var _camera: Camera3D = $Player
@onready var _sun: DirectionalLight3D = $Sun
@onready var _world: WorldEnvironment = $World


func _ready() -> void:
	var adapter: String = RenderingServer.get_video_adapter_name().to_lower()
	if "llvmpipe" in adapter or "swiftshader" in adapter:
		_sun.shadow_enabled = false
		# This renderer draws a light much brighter when it casts shadows.
		_sun.light_energy *= 2.8
		_camera.far = SOFTWARE_VIEW_DISTANCE
		# Any other size is the user's choice.
		if get_window().size == get_window().content_scale_size:
			get_window().size = SOFTWARE_WINDOW
	else:
		get_viewport().msaa_3d = Viewport.MSAA_4X
	# The fog closes just before the far plane, which hides where the map is cut off.
	_world.environment.fog_depth_end = _camera.far * 0.97

	_client.connected_to_server.connect(func() -> void: print("Joined the match on ", _client.get_map_name()))
	_client.connection_failed.connect(func(reason: String) -> void: print("Could not connect: ", reason))
	_client.server_disconnected.connect(func(reason: String) -> void: print("Disconnected: ", reason))
