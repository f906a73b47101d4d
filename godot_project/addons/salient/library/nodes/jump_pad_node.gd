@tool
@icon("../../nodes/icons/trigger.svg")
class_name SalientJumpPad
extends "res://addons/salient/library/nodes/linked.gd"
## Throws whoever steps into its box: straight up, or in an arc that ends at [member target]. The landing does no harm.

## A player whom you can see has been thrown. For your own, it comes at once.
signal launched

const _ARC_PIECES: int = 24

## Where the player's feet land, such as a [Marker3D]. If it is empty, the pad throws them straight up.
@export var target: Node3D:
	set(value):
		target = value
		notify_property_list_changed()
		_changed()
## How far the arc to the target rises above the higher of its two ends.
@export_range(0.1, 100.0, 0.1, "suffix:m") var arc_height: float = 2.0:
	set(value):
		arc_height = value
		_changed()
## How fast a pad with no target throws a player upward. With the default gravity, 12 m/s is 4 m high.
@export_range(0.0, 60.0, 0.1, "suffix:m/s") var speed: float = 12.0


func _validate_property(property: Dictionary) -> void:
	if property["name"] == ("arc_height" if target == null else "speed"):
		property["usage"] = PROPERTY_USAGE_NO_EDITOR


func _default_size() -> Vector3:
	return Vector3(2.0, 0.3, 2.0)


func _mechanic_name() -> String:
	return "jump_pad"


func _signal_name() -> StringName:
	return &"launched"


func _link() -> Node3D:
	return target


func _get_values() -> Dictionary:
	return super().merged({"target": target, "arc_height": arc_height} if _is_linked() else {"speed": speed})


func _plain_mesh() -> Mesh:
	return _disc_mesh()


func _plain_color() -> Color:
	return Color(0.1, 0.9, 0.5, 0.8)


func _salient_lines() -> PackedVector3Array:
	if not _is_linked():
		return super() + _arrow_lines(Vector3.ZERO, Vector3.UP * 1.5)
	var lines: PackedVector3Array = super()
	for piece: int in _ARC_PIECES - 1:
		lines.append_array([_on_arc(piece), _on_arc(piece + 1)])
	return lines + _arrow_lines(_on_arc(_ARC_PIECES - 1), _on_arc(_ARC_PIECES))


# The shape of the arc is the same for any gravity.
func _on_arc(piece: int) -> Vector3:
	var top: float = maxf(global_position.y, target.global_position.y) + arc_height
	var rise: float = sqrt(top - global_position.y)
	var fall: float = sqrt(top - target.global_position.y)
	var share: float = float(piece) / _ARC_PIECES
	var point: Vector3 = global_position.lerp(target.global_position, share)
	point.y = top - (share * (rise + fall) - rise) ** 2.0
	return to_local(point)
