extends "quads.gd"
## Draws short-lived sprites in one call. particles.gdshader animates them, so each costs script time only once.

## The values are those of particles.gdshader.
enum _Shape { PUFF, CHIP, SPARK, FLASH }

const SHADER := preload("particles.gdshader")

## When this many are alive, a new one replaces the oldest.
const CAPACITY: int = 1024

var _material := ShaderMaterial.new()
var _added: int = 0
## The clock starts again whenever none is alive, which keeps it exact in a shader's floats.
var _now_s: float = 0.0
var _last_end_s: float = 0.0


func _init() -> void:
	super()
	_material.shader = SHADER
	material_override = _material
	multimesh.instance_count = CAPACITY
	clear()


## Call it once a frame, after adding. A sprite is then drawn at least once, however low the frame rate.
func update(delta: float) -> void:
	if _added == 0:
		return
	if _now_s > _last_end_s:
		clear()
		return
	_material.set_shader_parameter(&"now_s", _now_s)
	_now_s += delta


func clear() -> void:
	_added = 0
	_now_s = 0.0
	_last_end_s = 0.0
	# One sprite of no size stays, so that the shader is compiled before the first shot.
	multimesh.set_instance_transform(0, Transform3D(Vector3.ZERO, Vector3.UP, Vector3.ZERO, Vector3.ZERO))
	multimesh.visible_instance_count = 1


func add(shape: _Shape, at: Vector3, velocity: Vector3, size: float, seconds: float, color: Color) -> void:
	var index: int = _added % CAPACITY
	multimesh.set_instance_transform(index, Transform3D(velocity, Vector3(_now_s, seconds, size), Vector3(shape, randf() * TAU, 0.0), at))
	multimesh.set_instance_color(index, color)
	_added += 1
	_last_end_s = maxf(_last_end_s, _now_s + seconds)
	multimesh.visible_instance_count = mini(_added, CAPACITY)
