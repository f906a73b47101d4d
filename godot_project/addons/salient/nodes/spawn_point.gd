@tool
@icon("icons/spawn_point.svg")
class_name SalientSpawnPoint
extends "res://addons/salient/nodes/level_node.gd"
## A place where players enter the match: at its position, facing along -Z.
##
## If a scene has none, the bake finds some. If it has any, teams 1 and 2 each need one that they may use.
## For further teams that have none of their own, and for a free-for-all, the server finds more.

## The choices for [member team].
enum Team {
	EITHER, ## Any team spawns here, and so do the players of a free-for-all.
	TEAM_1, ## Only team 1 spawns here.
	TEAM_2, ## Only team 2 spawns here.
	TEAM_3, ## Only team 3 spawns here.
	TEAM_4, ## Only team 4 spawns here.
	TEAM_5, ## Only team 5 spawns here.
	TEAM_6, ## Only team 6 spawns here.
	TEAM_7, ## Only team 7 spawns here.
	TEAM_8, ## Only team 8 spawns here.
	TEAM_9, ## Only team 9 spawns here.
	TEAM_10, ## Only team 10 spawns here.
	TEAM_11, ## Only team 11 spawns here.
	TEAM_12, ## Only team 12 spawns here.
	TEAM_13, ## Only team 13 spawns here.
	TEAM_14, ## Only team 14 spawns here.
	TEAM_15, ## Only team 15 spawns here.
	TEAM_16, ## Only team 16 spawns here.
}

const _GROUP: StringName = &"_salient_spawn_points"
const _MAX_SPAWN_NAME_BYTES: int = 32
# The size of a player under the default rules.
const _RADIUS: float = 0.35
const _HEIGHT: float = 1.8

## Who spawns here.
@export var team: SalientSpawnPoint.Team = Team.EITHER:
	set(value):
		team = value
		_changed()
		_refresh_all_warnings()
## Players may ask to spawn at the points that have this name, of up to 32 bytes. Several points may share one.
@export_placeholder("None") var spawn_name: String = "":
	set(value):
		spawn_name = value
		_changed()


func _notification(what: int) -> void:
	if Engine.is_editor_hint() and (what == NOTIFICATION_ENTER_TREE or what == NOTIFICATION_EXIT_TREE):
		add_to_group(_GROUP)
		_refresh_all_warnings()


func _refresh_all_warnings() -> void:
	if Engine.is_editor_hint() and is_inside_tree():
		get_tree().call_group_flags(SceneTree.GROUP_CALL_DEFERRED | SceneTree.GROUP_CALL_UNIQUE, _GROUP, &"update_configuration_warnings")


func _fields() -> Dictionary:
	return {"kind": "spawn", "team": team, "spawn_name": spawn_name}


func _faults() -> PackedStringArray:
	var faults: PackedStringArray = super()
	var others: Array[Node] = get_tree().get_nodes_in_group(_GROUP)
	var teams: Array = others.map(func(other: Node) -> int: return other.get(&"team"))
	for needed: SalientSpawnPoint.Team in [Team.TEAM_1, Team.TEAM_2]:
		if team not in [Team.EITHER, needed] and not teams.has(Team.EITHER) and not teams.has(needed):
			faults.append("team %d has no spawn point in this scene; add one, or set Team to Either" % needed)
	if spawn_name.strip_edges().to_utf8_buffer().size() > _MAX_SPAWN_NAME_BYTES:
		faults.append("its Spawn Name is over %d bytes long" % _MAX_SPAWN_NAME_BYTES)
	return faults


func _salient_lines() -> PackedVector3Array:
	var capsule := CapsuleShape3D.new()
	capsule.radius = _RADIUS
	capsule.height = _HEIGHT
	var outline: PackedVector3Array = capsule.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	return _salient_fill_pose() * outline + _arrow_lines(Vector3(0.0, 0.05, 0.0), Vector3(0.0, 0.05, -1.0))


func _salient_fill() -> Mesh:
	var capsule := CapsuleMesh.new()
	capsule.radius = _RADIUS
	capsule.height = _HEIGHT
	capsule.radial_segments = 16
	return capsule


func _salient_fill_pose() -> Transform3D:
	return Transform3D(Basis(), Vector3.UP * _HEIGHT / 2.0)
