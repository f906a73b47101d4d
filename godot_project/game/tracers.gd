extends MultiMeshInstance3D
## Draws a streak along each shot. They are only for show: a bullet hits at once.

const SPEED: float = 260.0
const LENGTH: float = 14.0
## When this many are in flight, a new one replaces the oldest.
const CAPACITY: int = 256


class Tracer:
	var from: Vector3
	var to: Vector3
	var tail: float = 0.0


@export var client: NetClient
## Where the local player's shots seem to come from.
@export var muzzle: Node3D

var _flying: Array[Tracer] = []


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = BoxMesh.new()
	multimesh.instance_count = CAPACITY
	client.shot_fired.connect(_on_shot_fired)


func _process(delta: float) -> void:
	var eye: Vector3 = muzzle.global_position
	multimesh.visible_instance_count = _flying.size()
	for i: int in _flying.size():
		var tracer: Tracer = _flying[i]
		var tail: Vector3 = tracer.from.move_toward(tracer.to, tracer.tail)
		var head: Vector3 = tail.move_toward(tracer.to, LENGTH)
		# Wider with distance, so that it is about as many pixels across wherever it passes.
		var width: float = 0.006 + 0.0018 * eye.distance_to(Geometry3D.get_closest_point_to_segment(eye, tail, head))
		var along := Basis(Quaternion(Vector3.BACK, tracer.from.direction_to(tracer.to)))
		var size := Basis.from_scale(Vector3(width, width, tail.distance_to(head)))
		multimesh.set_instance_transform(i, Transform3D(along * size, (tail + head) / 2.0))
		tracer.tail += SPEED * delta
	_flying = _flying.filter(func(tracer: Tracer) -> bool: return tracer.tail < tracer.from.distance_to(tracer.to))


func _on_shot_fired(shooter_id: int, from: Vector3, to: Vector3) -> void:
	var tracer := Tracer.new()
	# Others' shots start at their eyes; the end of the rifle is lower and further on.
	var is_own: bool = shooter_id == client.get_local_id()
	tracer.from = muzzle.global_position if is_own else from.move_toward(to, 0.9) + Vector3.DOWN * 0.2
	tracer.to = to
	if tracer.from.is_equal_approx(to):
		return
	if _flying.size() == CAPACITY:
		_flying.remove_at(0)
	_flying.append(tracer)
