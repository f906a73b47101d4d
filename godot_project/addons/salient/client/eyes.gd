extends Node
## Keeps a camera at the local player's eyes, or at an offset from them.

const MAX_PITCH: float = deg_to_rad(89.0)
## The camera's height above the feet after death, in metres, and how far it rolls.
const DEAD_EYE_HEIGHT: float = 0.4
const DEAD_ROLL: float = 0.35
## How far a full lean rolls a first-person camera.
const LEAN_ROLL: float = 0.14
const WALL_GAP_M: float = 0.25

var _client: NetClient
var _own: Camera3D
var _camera: Camera3D
var _fallen: float = 0.0
## The magnification that the camera's field of view now includes. A game may change the rest.
var _zoom: float = 1.0


## Turns a client's look to the right and down, as a mouse or a stick does.
static func turn_look(client: NetClient, degrees: Vector2) -> void:
	var pitch: float = client.look.x + deg_to_rad(degrees.y if client.invert_look else -degrees.y)
	client.look = Vector2(clampf(pitch, -MAX_PITCH, MAX_PITCH), wrapf(client.look.y - deg_to_rad(degrees.x), -PI, PI))


## Returns where a camera goes that wants to be at the end of a boom, but has to stay out of walls.
static func keep_clear(client: NetClient, from: Vector3, to: Vector3) -> Vector3:
	var hit: NetHit = client.space.cast_ray(from, to + from.direction_to(to) * WALL_GAP_M, NetSpace.Mask.MAP | NetSpace.Mask.ENTITIES)
	return to if hit == null else from.move_toward(to, maxf(hit.distance - WALL_GAP_M, 0.0))


func _init(client: NetClient) -> void:
	_client = client


func _exit_tree() -> void:
	_use(null)


func update(delta: float) -> void:
	if _client.get_state() != NetClient.State.CONNECTED:
		_use(null)
		return
	_use(_client.camera if is_instance_valid(_client.camera) else _own_camera())
	var player: NetLocalPlayer = _client.local_player
	_fallen = 0.0 if player.alive else move_toward(_fallen, 1.0, delta * 3.0)
	_magnify(player.zoom)
	turn()


## Places the camera again, for input that came after update.
func turn() -> void:
	if not is_instance_valid(_camera) or not _camera.is_inside_tree():
		return
	var player: NetLocalPlayer = _client.local_player
	var angles: Vector3 = Vector3(_client.look.x, _client.look.y, DEAD_ROLL * _fallen) + player.recoil
	angles.x = clampf(angles.x, -MAX_PITCH, MAX_PITCH)
	var eye: Vector3 = player.eye_position.lerp(player.position + Vector3.UP * DEAD_EYE_HEIGHT, _fallen)
	if _client.camera_offset == Vector3.ZERO or player.team == 0:
		angles.z -= LEAN_ROLL * player.lean
	else:
		eye = keep_clear(_client, eye, eye + Basis.from_euler(Vector3(angles.x, angles.y, 0.0)) * _boom(player))
	_camera.global_transform = Transform3D(Basis.from_euler(angles), eye)


# A rider's camera moves back and up, to clear the vehicle.
func _boom(player: NetLocalPlayer) -> Vector3:
	var vehicle: NetEntity = _client.get_entity(player.vehicle_id)
	return _client.camera_offset + (Vector3(0.0, 0.2, 0.7) * vehicle.bounds.size.z if vehicle else Vector3.ZERO)


func _use(camera: Camera3D) -> void:
	if is_instance_valid(_camera):
		if camera == _camera:
			return
		_magnify(1.0)
	_camera = camera
	_zoom = 1.0
	if camera != null:
		camera.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		camera.make_current()


func _magnify(zoom: float) -> void:
	if zoom != _zoom:
		_camera.fov = rad_to_deg(2.0 * atan(tan(deg_to_rad(_camera.fov) / 2.0) * _zoom / zoom))
		_zoom = zoom


func _own_camera() -> Camera3D:
	if _own == null:
		_own = Camera3D.new()
		_own.fov = 70.0
		_own.near = 0.08
		add_child(_own)
	return _own
