@tool
@icon("icons/trigger.svg")
class_name SalientTrigger
extends "res://addons/salient/nodes/box.gd"
## A volume that reports the players who enter and leave it, by this node's name.
##
## The server's game code hears of everyone, and [NetClient] of its own player.


func _default_size() -> Vector3:
	return Vector3(4.0, 3.0, 4.0)


func _fields() -> Dictionary:
	return {"kind": "trigger"}
