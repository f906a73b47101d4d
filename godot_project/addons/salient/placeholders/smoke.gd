extends Node3D
## Draws the clouds of smoke, at least as thick as those behind which the server hides players.

const _Batch := preload("batch.gd")
const SHADER := preload("smoke.gdshader")

var _link: SalientLink
var _clouds: _Batch


func _init(client: NetClient) -> void:
	_link = client._link
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"opaque_m", _link.get_smoke_depth())
	# The shader draws a cloud of radius 1 with its billows, which this mesh has to hold.
	var hull := SphereMesh.new()
	hull.radius = 1.5
	hull.height = 3.0
	hull.radial_segments = 16
	hull.rings = 8
	_clouds = _Batch.new(hull, material)
	_clouds.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(_clouds)


func update(_delta: float) -> void:
	var values: PackedVector3Array = _link.get_clouds()
	_clouds.visible = not values.is_empty()
	_clouds.clear()
	for i: int in range(0, values.size(), 2):
		_clouds.add(Transform3D(Basis.IDENTITY * maxf(values[i + 1].x, 0.01), values[i]), Color(Color.WHITE, values[i + 1].y))
