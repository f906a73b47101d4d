extends MultiMeshInstance3D
## Draws a tracer for each bullet and pellet. tracer.gdshader animates them, so a tracer costs no script time after the
## frame of its shot.

const SHADER := preload("tracer.gdshader")

## When this many are in flight, a new one replaces the oldest.
const CAPACITY: int = 512
## The clock wraps after this many seconds, which keeps it exact in a shader's floats.
const CLOCK_S: float = 1024.0
## Longer than any tracer flies. After this long with no shot, all are removed.
const FLIGHT_S: float = 8.0
## How fast the tracer of a ray seems to fly. The ray itself hits at once.
const RAY_SPEED_MPS: float = 260.0
## Where the local player's shots seem to start, in the camera's space.
const HIP := Vector3(0.12, -0.14, -0.5)

var _client: NetClient
var _material := ShaderMaterial.new()
## By instance: what the shader was given, and the number of the bullet if it flies, or else -1.
var _flights: Array[Transform3D] = []
var _bullets := PackedInt64Array()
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
	multimesh.custom_aabb = client.space.get_bounds().grow(2000.0)
	multimesh.instance_count = CAPACITY
	multimesh.visible_instance_count = 0
	_flights.resize(CAPACITY)
	_bullets.resize(CAPACITY)
	_bullets.fill(-1)
	client.cues.round_fired.connect(_on_round_fired)
	client.cues.impact.connect(_on_impact)


func update(delta: float) -> void:
	_material.set_shader_parameter(&"now_s", _clock)
	_clock = fmod(_clock + delta, CLOCK_S)
	_quiet += delta
	if _quiet > FLIGHT_S and _next > 0:
		_next = 0
		multimesh.visible_instance_count = 0


func _on_round_fired(shot: NetShot) -> void:
	var seconds: float = maxf(shot.seconds if shot.seconds > 0.0 else shot.from.distance_to(shot.to) / RAY_SPEED_MPS, 0.001)
	var from: Vector3 = _start_of(shot)
	var velocity: Vector3 = (shot.to - from) / seconds + Vector3.UP * (shot.drop * seconds / 2.0)
	var index: int = _next % CAPACITY
	_flights[index] = Transform3D(velocity, Vector3(_clock, seconds, shot.drop), Vector3.BACK, from)
	_bullets[index] = shot.bullet if shot.seconds > 0.0 else -1
	multimesh.set_instance_transform(index, _flights[index])
	_next += 1
	_quiet = 0.0
	if _next <= CAPACITY:
		multimesh.visible_instance_count = _next


# A shot starts at the eyes, and its tracer at the weapon's muzzle.
func _start_of(shot: NetShot) -> Vector3:
	var shooter: NetPlayer = _client._players.find_drawn(shot.shooter_id)
	if shooter == null or not shooter.in_view:
		return shot.from
	if shooter == _client.local_player and is_instance_valid(_client.muzzle) and not shooter.on_gun:
		return _client.muzzle.global_position
	if shooter == _client.local_player and _client.camera_offset == Vector3.ZERO and not shooter.on_gun:
		return shot.from + Basis.from_euler(Vector3(_client.look.x, _client.look.y, 0.0)) * HIP
	return shooter.muzzle_position


# Ends the tracer of a bullet that has been stopped in flight.
func _on_impact(hit: NetHit) -> void:
	var index: int = _bullets.find(hit.bullet) if hit.passage == NetHit.Passage.STOPPED else -1
	if index >= 0:
		var flight: Transform3D = _flights[index]
		flight.basis.y.y = flight.origin.distance_to(hit.position) / maxf(flight.basis.x.length(), 0.001)
		multimesh.set_instance_transform(index, flight)
