extends MultiMeshInstance3D
## Puts a row of markers on the ground along the mode's route, and a beacon at the local player's goal.

const Patrol := preload("patrol.gd")

const GAP_M: float = 2.0
const REACH_M: float = 20.0

@export var client: NetClient
## A mode's node has the variables that it shows.
@export var patrol: Patrol
@export var beacon: Node3D

var _route: Array[Vector3] = []


func _process(_delta: float) -> void:
	var goals: Array[Dictionary] = client.get_goals()
	beacon.visible = not goals.is_empty()
	if beacon.visible:
		beacon.position = goals[0]["position"]
	if _route != patrol.route:
		_route = patrol.route.duplicate()
		_place_markers()


func _place_markers() -> void:
	var places := PackedVector3Array()
	for leg: int in _route.size() - 1:
		var count: int = ceili(_route[leg].distance_to(_route[leg + 1]) / GAP_M)
		for step: int in count:
			var point: Vector3 = _route[leg].lerp(_route[leg + 1], float(step) / count)
			var ground: NetHit = client.space.cast_ray(point + Vector3.UP * REACH_M, point + Vector3.DOWN * REACH_M, NetSpace.Mask.MAP)
			places.append(ground.position if ground != null else point)
	multimesh.instance_count = places.size()
	for index: int in places.size():
		multimesh.set_instance_transform(index, Transform3D(Basis.IDENTITY, places[index]))
