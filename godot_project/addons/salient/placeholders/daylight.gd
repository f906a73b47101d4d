extends Node3D
## Adds a sun and a sky to a scene that has none. The editor previews them, but the game would run in the
## dark.

const Level := preload("../client/level.gd")

const HORIZON := Color(0.74, 0.8, 0.86)

func _init(_client: NetClient) -> void:
	pass


func _ready() -> void:
	if Level.find_all(get_viewport(), "Light3D").is_empty() and Level.find_all(get_viewport(), "LightmapGI").is_empty():
		var sun := DirectionalLight3D.new()
		sun.rotation = Vector3(-0.85, 0.55, 0.0)
		sun.light_color = Color(1.0, 0.95, 0.85)
		sun.light_energy = 0.8
		add_child(sun)
	var world: World3D = get_world_3d()
	if world.environment == null and world.fallback_environment == null:
		# A fallback gives way to any environment that the game adds later.
		world.fallback_environment = _sky()
		tree_exiting.connect(world.set_fallback_environment.bind(null))


static func _sky() -> Environment:
	var material := ProceduralSkyMaterial.new()
	material.sky_top_color = Color(0.3, 0.5, 0.8)
	material.sky_horizon_color = HORIZON
	material.ground_horizon_color = HORIZON
	material.ground_bottom_color = HORIZON.darkened(0.4)
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = material
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.8, 0.86, 1.0)
	environment.ambient_light_energy = 0.45
	return environment
