class_name NetSpace
extends RefCounted
## Rays and other questions about the match as it is drawn: [member NetClient.space].
##
## They use the server's map and the players' hitboxes, so the scene needs no physics bodies.

## The bits of the mask of [method cast_ray].
enum Mask {
	MAP = SalientLink.RAY_MAP, ## The map's triangles and terrain.
	ENTITIES = SalientLink.RAY_ENTITIES, ## The entities that stop bullets.
	PLAYERS = SalientLink.RAY_PLAYERS, ## The hitboxes of the living players in view.
	WATER = SalientLink.RAY_WATER, ## The surface of water, from above.
	SOLID = SalientLink.RAY_MAP | SalientLink.RAY_ENTITIES | SalientLink.RAY_PLAYERS, ## All but water.
}

## How far [method aim_through] looks, and the least that it aims ahead of the eye.
const _AIM_RANGE_M: float = 1000.0
const _MIN_AIM_M: float = 1.0

var _client: NetClient


func _init(client: NetClient = null) -> void:
	_client = client


## Returns the first thing between two points, or null. The ray passes through the local player and their vehicle.
func cast_ray(from: Vector3, to: Vector3, mask: int = Mask.SOLID) -> NetHit:
	var values: Array = _client._link.cast_ray(from, to, mask)
	if values.is_empty():
		return null
	var hit: NetHit = NetHit._of(_client, values)
	hit.distance = from.distance_to(hit.position)
	return hit


## Returns the pitch and the yaw with which the local player's bullets go to what the middle of a camera's view covers.
## It ignores whatever is between the camera and the player. See also [member NetClient.aim_at_crosshair].
func aim_through(camera: Camera3D) -> Vector2:
	var player: NetLocalPlayer = _client.local_player
	var origin: Vector3 = _client._link.get_local_muzzle()[0]
	var ahead: Vector3 = -camera.global_basis.z.normalized()
	var from: Vector3 = camera.global_position + ahead * maxf((origin - camera.global_position).dot(ahead), 0.0)
	var hit: NetHit = cast_ray(from, from + ahead * _AIM_RANGE_M)
	var way: Vector3 = from - origin + ahead * (maxf(hit.distance, _MIN_AIM_M) if hit else _AIM_RANGE_M)
	return Vector2(atan2(way.y, Vector2(way.x, way.z).length()) - player.recoil.x, atan2(-way.x, -way.z) - player.recoil.y)


## Returns whether smoke hides one point from another, as the server judges it.
func is_in_smoke(from: Vector3, to: Vector3) -> bool:
	return _client._link.is_in_smoke(from, to)


## Returns how far a point is under the surface of water, or 0.
func get_water_depth(at: Vector3) -> float:
	return _client._link.get_water_depth(at)


## Returns the box that holds the map.
func get_bounds() -> AABB:
	var corners: PackedVector3Array = _client._link.get_map_bounds()
	return AABB(corners[0], corners[1] - corners[0])


## Returns where the origin of the map's own coordinates is in the scene. It is zero unless the level is far from the
## scene's origin. Every position that the addon gives already includes it.
func get_map_origin() -> Vector3:
	return _client._link.get_map_origin()
