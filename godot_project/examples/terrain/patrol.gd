extends SalientMode
## Sends both teams to each of the level's triggers in turn. The bots find their own way there, on the navigation mesh.

const SHOWN: Array[StringName] = [&"route"]

@export_range(5.0, 600.0, 1.0, "suffix:s") var seconds_at_each: float = 30.0

## The corners of the way on foot from the last goal to this one.
var route: Array[Vector3] = []
var goal := Vector3.ZERO
var turn: int = 0


# The server loads the mesh in the background, so a match can begin without it.
func _on_tick(_delta: float) -> void:
	if turn == 0 and has_navigation():
		goal = get_spawn_points(1)[0].position
		move_goal()
		start_timer(&"move_goal", seconds_at_each, true)


func _on_timer(_timer: StringName) -> void:
	move_goal()


func move_goal() -> void:
	var places := get_triggers()
	var next := find_ground(places[turn % places.size()].center)
	route = find_path(goal, next)
	goal = next
	turn += 1
	set_goal(goal, 6.0)
