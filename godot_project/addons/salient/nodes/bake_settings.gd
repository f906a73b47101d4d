@tool
@icon("icons/bake_settings.svg")
class_name SalientBakeSettings
extends Node
## Chooses which parts of its scene are solid in the map. A scene can be baked without this node.
##
## To leave out one node and all that is under it, put it in the group [code]salient_ignore[/code].

## Static bodies, CSG shapes with collision, and GridMaps are baked if they are on one of these layers.
@export_flags_3d_physics var collision_mask: int = 0xffffffff:
	set(value):
		collision_mask = value
		update_configuration_warnings()
## Whether visible meshes, MultiMeshes, CSG shapes and GridMap items that have no collision are
## solid as they are drawn. Turn this off to bake exactly what Godot's own physics has.
@export var bake_bare_meshes: bool = true:
	set(value):
		bake_bare_meshes = value
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	if collision_mask == 0 and not bake_bare_meshes:
		return ["Nothing would be solid. Choose a layer in Collision Mask, or turn on Bake Bare Meshes."]
	return []


func _salient_settings() -> Dictionary:
	return {"layers": collision_mask, "bare_meshes": bake_bare_meshes}
