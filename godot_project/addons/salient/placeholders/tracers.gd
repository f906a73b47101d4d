extends MultiMeshInstance3D
## Draws a tracer along each shot. They are only cosmetic: a bullet hits at once. tracer.gdshader animates
## them, so a tracer costs no script time after the frame of its shot.

const SHADER := preload("tracer.gdshader")

## When this many are in flight, a new one replaces the oldest.
const CAPACITY: int = 512
## The clock wraps after this many seconds, which keeps it exact in a shader's floats.
const CLOCK_S: float = 1024.0
## Longer than any tracer flies. After this long with no shot, all are removed.
const FLIGHT_S: float = 8.0
## Where the local player's shots seem to start, in the camera's space.
const HIP := Vector3(0.12, -0.14, -0.5)

var _client: NetClient
var _material := ShaderMaterial.new()
var _next: int = 0
var _clock: float = 0.0
var _quiet: float = 0.0


func _init(client: NetClient) -> void:
	_client = client
	_material.shader = SHADER
	_material.set_shader_parameter(&"clock_s", CLOCK_S)
	material_override = _material
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = QuadMesh.new()
	multimesh.custom_aabb = AABB(Vector3.ONE * -8192.0, Vector3.ONE * 16384.0)
	multimesh.instance_count = CAPACITY
	multimesh.visible_instance_count = 0
	client.shot_fired.connect(_on_shot_fired)


func update(delta: float) -> void:
	_material.set_shader_parameter(&"now_s", _clock)
	_clock = fmod(_clock + delta, CLOCK_S)
	_quiet += delta
	if _quiet > FLIGHT_S and _next > 0:
		_next = 0
		multimesh.visible_instance_count = 0


func _on_shot_fired(shooter_id: int, from: Vector3, to: Vector3) -> void:
	# A shot starts at the eyes, so the tracer is moved down and forward to the rifle's muzzle.
	if shooter_id != _client.local_player.id:
		from = from.move_toward(to, 0.9) + Vector3.DOWN * 0.2
	elif is_instance_valid(_client.muzzle):
		from = _client.muzzle.global_position
	else:
		from += Basis.from_euler(Vector3(_client.look.x, _client.look.y, 0.0)) * HIP
	multimesh.set_instance_transform(_next % CAPACITY, Transform3D(to - from, Vector3(_clock, 0.0, 0.0), Vector3.BACK, from))
	_next += 1
	_quiet = 0.0
	if _next <= CAPACITY:
		multimesh.visible_instance_count = _next
