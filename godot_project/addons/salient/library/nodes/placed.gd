@tool
extends SalientTrigger
## The base of the library's level nodes. Each is a trigger whose values tune one of the library's scripts.
##
## Meshes under it are its visuals. With none it draws a plain shape.

const _CLIENTS: StringName = &"_salient_clients"

var _visual: MeshInstance3D
# In a running game, a node with the library's script, which shows this trigger's variables and emits its signals.
var _mechanic: Node


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and not Engine.is_editor_hint():
		get_tree().process_frame.connect(_await_client)


# The name of the library's script, which is the trigger's value "mechanic".
func _mechanic_name() -> String:
	return ""


# The signal of that script which this node has too, or "".
func _signal_name() -> StringName:
	return &""


func _plain_mesh() -> Mesh:
	return _box_mesh(size)


func _plain_color() -> Color:
	return Color.WHITE


func _get_values() -> Dictionary:
	return {"mechanic": _mechanic_name()}


# A bake has no client, and may lack the library that a mechanic's node needs.
func _await_client() -> void:
	if not is_inside_tree() or get_tree().get_first_node_in_group(_CLIENTS) == null:
		return
	get_tree().process_frame.disconnect(_await_client)
	if _signal_name().is_empty():
		return
	var script: GDScript = load("res://addons/salient/library/%s.gd" % _mechanic_name())
	_mechanic = script.new()
	_mechanic.connect(_signal_name(), Signal(self, _signal_name()).emit)
	add_child(_mechanic, false, INTERNAL_MODE_BACK)


func _shows_plain_shape() -> bool:
	return find_children("*", "VisualInstance3D", true, false).all(func(child: Node) -> bool: return child == _visual)


func _salient_redraw() -> void:
	if _visual == null:
		_visual = MeshInstance3D.new()
		_visual.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(_visual, false, INTERNAL_MODE_BACK)
	var material := StandardMaterial3D.new()
	material.albedo_color = _plain_color()
	material.emission_enabled = true
	material.emission = _plain_color() * 0.4
	if _plain_color().a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
	_visual.material_override = material
	_visual.mesh = _plain_mesh()
	_visual.visible = _shows_plain_shape()


func _disc_mesh() -> Mesh:
	var disc := CylinderMesh.new()
	disc.bottom_radius = minf(size.x, size.z) / 2.0
	disc.top_radius = disc.bottom_radius * 0.8
	disc.height = size.y
	return disc
