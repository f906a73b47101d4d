@tool
@icon("../../nodes/icons/trigger.svg")
class_name SalientFlag
extends "res://addons/salient/library/nodes/placed.gd"
## A team's base in capture the flag. Its flag stands on the ground below.
##
## A level with one plays that mode, unless the game chooses another. The flag itself is an entity of the kind
## [code]flag[/code], for which [member NetClient.entity_scenes] can have a scene.

const _Teams := preload("../../client/teams.gd")
const _POLE_HEIGHT: float = 2.0

@export_range(1, 2) var team: int = 1:
	set(value):
		team = clampi(value, 1, 2)
		_changed()


func _default_size() -> Vector3:
	return Vector3(2.0, 0.2, 2.0)


func _mechanic_name() -> String:
	return "capture_the_flag"


func _get_values() -> Dictionary:
	return super().merged({"flag_team": team})


func _plain_mesh() -> Mesh:
	return _disc_mesh()


func _plain_color() -> Color:
	return _Teams.COLORS[team]


func _salient_lines() -> PackedVector3Array:
	var top := Vector3.UP * _POLE_HEIGHT
	var tip := Vector3(0.8, _POLE_HEIGHT - 0.3, 0.0)
	return super() + PackedVector3Array([Vector3.ZERO, top, top, tip, tip, top + Vector3.DOWN * 0.6])
