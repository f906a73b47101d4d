@tool
@icon("icons/destructible.svg")
class_name SalientDestructible
extends "res://addons/salient/nodes/solid.gd"
## A solid box that is destroyed once it has taken enough damage.
##
## Its children are its visuals, and are hidden when it is destroyed.

## It has been destroyed, or is restored for a new match. Connect this to show rubble.
signal standing_changed(standing: bool)

## The damage that destroys it.
@export_range(1, 65535) var health: int = 300

var _standing: bool = true


func _salient_show_standing(standing: bool) -> void:
	if standing != _standing:
		_standing = standing
		visible = standing
		standing_changed.emit(standing)


func _default_size() -> Vector3:
	return Vector3(3.0, 2.0, 0.3)


func _group() -> StringName:
	return &"_salient_destructibles"


func _fields() -> Dictionary:
	return {"kind": "destructible", "health": health}


func _salient_fill() -> Mesh:
	return null


func _salient_lines() -> PackedVector3Array:
	var lines: PackedVector3Array = super()
	for side: float in [-0.5, 0.5]: # draw a crack down each face
		var crack: Array[Vector2] = [Vector2(0.1, 0.5), Vector2(-0.1, 0.15), Vector2(0.1, -0.1), Vector2(-0.05, -0.5)]
		for i: int in crack.size() - 1:
			for point: Vector2 in [crack[i], crack[i + 1]]:
				lines.append(Vector3(point.x, point.y, side) * size)
	return lines
