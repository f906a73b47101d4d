@tool
@icon("icons/trigger.svg")
class_name SalientTrigger
extends "res://addons/salient/nodes/box.gd"
## A volume that reports the players who enter and leave it, by this node's name.
##
## The server's game code hears of everyone, and [NetClient] of its own player.

# The kinds of value, as core/level numbers them.
enum _Kind { NUMBER, BOOLEAN, TEXT, POINT, VECTOR }


func _default_size() -> Vector3:
	return Vector3(4.0, 3.0, 4.0)


## Override this to store settings with the trigger, for the game's scripts to read. Each key is a name. A value is a
## number, a [bool], text, a [Vector3] such as a velocity, or a [Node3D] or [Transform3D], of which the map keeps the
## position.
func _get_values() -> Dictionary:
	return {}


func _fields() -> Dictionary:
	var stored: Array[Dictionary] = []
	var values: Dictionary = _get_values()
	for key: Variant in values:
		var value: Dictionary = _stored(values[key])
		if not value.is_empty():
			stored.append(value.merged({"name": str(key)}))
	return {"kind": "trigger", "values": stored}


func _salient_flaws() -> PackedStringArray:
	var flaws: PackedStringArray = super()
	var values: Dictionary = _get_values()
	for key: Variant in values:
		if _stored(values[key]).is_empty():
			flaws.append("its value \"%s\" is left out; use a finite number, a bool, text, a Vector3 or a Node3D in the scene" % str(key))
	return flaws


# Returns a value as the collection stores it, or nothing if a map cannot hold it.
static func _stored(value: Variant) -> Dictionary:
	match typeof(value):
		TYPE_INT, TYPE_FLOAT:
			var number: float = value
			return {"kind": _Kind.NUMBER, "number": number} if is_finite(number) else {}
		TYPE_BOOL:
			return {"kind": _Kind.BOOLEAN, "number": 1 if value else 0}
		TYPE_STRING, TYPE_STRING_NAME:
			return {"kind": _Kind.TEXT, "text": str(value)}
		TYPE_VECTOR3:
			var vector: Vector3 = value
			return _stored_vector(_Kind.VECTOR, vector)
		TYPE_TRANSFORM3D:
			var at: Transform3D = value
			return _stored_vector(_Kind.POINT, at.origin)
		TYPE_OBJECT:
			if is_instance_valid(value) and value is Node3D:
				var node: Node3D = value
				return _stored_vector(_Kind.POINT, node.global_position) if node.is_inside_tree() else {}
	return {}


static func _stored_vector(kind: _Kind, vector: Vector3) -> Dictionary:
	return {"kind": kind, "vector": {"x": vector.x, "y": vector.y, "z": vector.z}} if vector.is_finite() else {}
