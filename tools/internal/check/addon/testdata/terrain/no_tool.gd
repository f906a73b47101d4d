extends Node3D
## Hands over collision, but is no tool script.


func _get_salient_collision() -> Array:
	return [{"shape": BoxShape3D.new()}]
