extends RefCounted
## A picture of a part of the map from above, painted a few rows at a time.
##
## Each pixel is a ray against the map. So it works for any server's map, and cannot show a player who is hidden.

## By the surface's name in the default rules.
const COLORS: Dictionary[String, Color] = {
	"stone": Color(0.56, 0.55, 0.52), "wood": Color(0.58, 0.42, 0.24), "metal": Color(0.33, 0.39, 0.45),
	"dirt": Color(0.52, 0.44, 0.31), "grass": Color(0.42, 0.52, 0.29), "sand": Color(0.7, 0.63, 0.45),
	"plaster": Color(0.8, 0.76, 0.68), "glass": Color(0.7, 0.8, 0.85), "foliage": Color(0.2, 0.34, 0.18),
	"water": Color(0.22, 0.42, 0.6),
}
## How much a slope is lit or shaded by a sun at the top left, and how much lighter the highest ground is.
const RELIEF: float = 0.45
const ALTITUDE: float = 0.3

## What it shows, as x and z in metres.
var region: Rect2
var texture: ImageTexture

var _space: NetSpace
var _bounds: AABB
var _image: Image
var _row: int = 0
## The heights of the last row, or NAN where there was nothing.
var _heights := PackedFloat32Array()


func _init(space: NetSpace, shown: Rect2, width: int) -> void:
	_space = space
	_bounds = space.get_bounds().grow(1.0)
	region = shown
	_image = Image.create_empty(width, maxi(roundi(width / shown.size.aspect()), 1), false, Image.FORMAT_RGBA8)
	texture = ImageTexture.create_from_image(_image)
	_heights.resize(width)
	_heights.fill(NAN)


func is_complete() -> bool:
	return _row == _image.get_height()


## Paints rows until some time is up, and at least one.
func paint(seconds: float) -> void:
	var deadline: int = Time.get_ticks_usec() + roundi(seconds * 1e6)
	while not is_complete():
		_paint_row()
		_row += 1
		if Time.get_ticks_usec() >= deadline:
			break
	texture.update(_image)


func _paint_row() -> void:
	var pixel_m: float = region.size.x / _image.get_width()
	var z: float = region.position.y + (_row + 0.5) * pixel_m
	var left: float = NAN
	for column: int in _image.get_width():
		var x: float = region.position.x + (column + 0.5) * pixel_m
		var hit: NetHit = _space.cast_ray(Vector3(x, _bounds.end.y, z), Vector3(x, _bounds.position.y, z), NetSpace.Mask.MAP | NetSpace.Mask.WATER)
		var height: float = hit.position.y if hit != null else NAN
		if hit != null:
			var slope: float = (2.0 * height - left - _heights[column]) / pixel_m
			var light: float = 0.9 + ALTITUDE * (height - _bounds.position.y) / _bounds.size.y
			light += 0.0 if is_nan(slope) else RELIEF * clampf(slope, -1.2, 0.7)
			var color: Color = COLORS.get(hit.surface, COLORS["stone"])
			_image.set_pixel(column, _row, Color(color * light, 1.0))
		left = height
		_heights[column] = height
