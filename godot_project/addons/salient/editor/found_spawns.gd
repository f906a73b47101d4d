@tool
## Describes the spawn points that a bake has found, and turns them into nodes.

const SPAWN_POINT := preload("../nodes/spawn_point.gd")


## Returns a line for each team, which names the place of one of its points.
static func describe(spawns: Array[Dictionary]) -> Array[String]:
	var lines: Array[String] = []
	var teams: Dictionary[int, Array] = _by_team(spawns)
	for team: int in teams:
		var first: Transform3D = teams[team][0]
		lines.append("Team %d has %d found spawn points, from (%.1f, %.1f, %.1f)" % [
			team, teams[team].size(), first.origin.x, first.origin.y, first.origin.z])
	return lines


## Adds a SalientSpawnPoint for each, under a node for its team, as one step of undo.
static func add_nodes(level: Node, spawns: Array[Dictionary]) -> void:
	var holder := Node3D.new()
	holder.name = "Spawns"
	if level is Node3D:
		holder.transform = (level as Node3D).global_transform.affine_inverse()
	var teams: Dictionary[int, Array] = _by_team(spawns)
	for team: int in teams:
		var group := Node3D.new()
		group.name = "Team%d" % team
		holder.add_child(group)
		for at: Transform3D in teams[team]:
			var point := SPAWN_POINT.new()
			point.name = "Spawn%d" % (group.get_child_count() + 1)
			point.team = team as SPAWN_POINT.Team
			point.transform = at
			group.add_child(point)
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Make Spawn Nodes", UndoRedo.MERGE_DISABLE, level)
	history.add_do_method(level, &"add_child", holder, true)
	for node: Node in [holder] + holder.find_children("*", "", true, false):
		history.add_do_property(node, &"owner", level)
	history.add_do_reference(holder)
	history.add_undo_method(level, &"remove_child", holder)
	history.commit_action()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(holder)


static func _by_team(spawns: Array[Dictionary]) -> Dictionary[int, Array]:
	var teams: Dictionary[int, Array] = {}
	for spawn: Dictionary in spawns:
		var transforms: Array = teams.get_or_add(spawn["team"], [])
		transforms.append(spawn["transform"])
	return teams
