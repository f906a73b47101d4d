@tool
@icon("icons/spawn_point.svg")
class_name SalientSpawnPoint
extends "res://addons/salient/nodes/level_node.gd"
## A place where players enter the match: at its position, facing along -Z.
##
## If a scene has none, the bake finds some. If it has any, each team needs one that it may use.

## The choices for [member team].
enum Team {
	EITHER, ## Both teams spawn here.
	TEAM_1, ## Only team 1 spawns here.
	TEAM_2, ## Only team 2 spawns here.
}

const _GROUP: StringName = &"_salient_spawn_points"
# The size of a player under the default rules.
const _RADIUS: float = 0.35
const _HEIGHT: float = 1.8

## Who spawns here.
@export var team: Team = Team.EITHER:
	set(value):
		team = value
		_changed()
		_refresh_all_warnings()


func _notification(what: int) -> void:
	if Engine.is_editor_hint() and (what == NOTIFICATION_ENTER_TREE or what == NOTIFICATION_EXIT_TREE):
		add_to_group(_GROUP)
		_refresh_all_warnings()


func _refresh_all_warnings() -> void:
	if Engine.is_editor_hint() and is_inside_tree():
		get_tree().call_group_flags(SceneTree.GROUP_CALL_DEFERRED | SceneTree.GROUP_CALL_UNIQUE, _GROUP, &"update_configuration_warnings")


func _fields() -> Dictionary:
	return {"kind": "spawn", "team": team}


func _faults() -> PackedStringArray:
	var faults: PackedStringArray = super()
	var others: Array[Node] = get_tree().get_nodes_in_group(_GROUP)
	if team != Team.EITHER and others.all(func(other: Node) -> bool: return other.get(&"team") == team):
		faults.append("team %d has no spawn point in this scene; add one, or set Team to Either" % (3 - team))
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
