@tool
@icon("../../nodes/icons/trigger.svg")
class_name SalientTeleporter
extends "res://addons/salient/library/nodes/linked.gd"
## Puts whoever walks into its box at [member exit].

## A player whom you can see has walked in. For your own, it comes at once.
signal teleported

## Where the player's feet arrive, such as a [Marker3D]. It may be another teleporter, and that may lead back here.
@export var exit: Node3D:
	set(value):
		exit = value
		_changed()
## Whether the player then faces along the exit's -Z.
@export var turns: bool = true
## Whether they go on as fast as they came.
@export var keeps_speed: bool = true


func _default_size() -> Vector3:
	return Vector3(1.6, 2.4, 1.0)


func _mechanic_name() -> String:
	return "teleporter"


func _signal_name() -> StringName:
	return &"teleported"


func _link() -> Node3D:
	return exit


func _get_values() -> Dictionary:
	var values: Dictionary = super()
	if not _is_linked():
		return values
	values.merge({"exit": exit, "keeps_speed": keeps_speed})
	if turns:
		values["exit_yaw"] = atan2(exit.global_basis.z.x, exit.global_basis.z.z)
	var box := exit as SalientTrigger
	if box != null:
		values["exit_drop"] = box._scaled(box.size).y / 2.0
	return values


func _salient_flaws() -> PackedStringArray:
	var flaws: PackedStringArray = super()
	if not _is_linked():
		flaws.append("it leads nowhere; set its Exit")
	return flaws


func _plain_color() -> Color:
	return Color(0.6, 0.3, 1.0, 0.5)


func _salient_lines() -> PackedVector3Array:
	var lines: PackedVector3Array = super() + _arrow_lines(Vector3.ZERO, Vector3.FORWARD * size.z)
	return lines + _arrow_lines(Vector3.ZERO, to_local(exit.global_position)) if _is_linked() else lines
