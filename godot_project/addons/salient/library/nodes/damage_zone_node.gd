@tool
@icon("../../nodes/icons/trigger.svg")
class_name SalientDamageZone
extends "res://addons/salient/library/nodes/placed.gd"
## Hurts the players in its box, as lava or a minefield does.

@export_range(0.0, 1000.0, 0.5) var damage_per_second: float = 20.0
## Kills at once, as a pit does.
@export var kills: bool = false
## The team that it does not hurt, as round their base, or 0.
@export_range(0, 16) var spared_team: int = 0


func _default_size() -> Vector3:
	return Vector3(4.0, 0.5, 4.0)


func _mechanic_name() -> String:
	return "damage_zone"


func _get_values() -> Dictionary:
	return super().merged({"damage_per_second": damage_per_second, "kills": kills, "spared_team": spared_team})


func _plain_color() -> Color:
	return Color(1.0, 0.25, 0.05, 0.45)
