extends RefCounted
## What every generated program preloads: ways to print floats to the bit, and to keep arguments within a domain.
## Each printed line starts with the line of the program that asked for it.

## These exponents mark values that have none: NaN, the infinities and the zeros.
const NOT_FINITE: int = 1000
const ZERO: int = -1000


static func exact(line: int, x: float) -> void:
	print(line, " ", _mantissa(x), " ", _exponent(x))


static func exact2(line: int, v: Vector2) -> void:
	exact(line, v.x)
	exact(line, v.y)


static func exact3(line: int, v: Vector3) -> void:
	exact(line, v.x)
	exact(line, v.y)
	exact(line, v.z)


## Prints a result of a transcendental function, which is held to the tolerance of a float with this many bits.
static func near(line: int, x: float, bits: int) -> void:
	print(line, " ~", bits, " ", _mantissa(x), " ", _exponent(x))


static func near2(line: int, v: Vector2) -> void:
	near(line, v.x, 32)
	near(line, v.y, 32)


static func near3(line: int, v: Vector3) -> void:
	near(line, v.x, 32)
	near(line, v.y, 32)
	near(line, v.z, 32)


## Hides a value from constant folding.
static func opaque(x: int) -> int:
	return x


static func not_nan(x: float) -> float:
	return 0.5 if is_nan(x) else x


## Returns a number between -4 and 4.
static func tame(x: float) -> float:
	return fmod(x, 4.0) if is_finite(x) else 0.75


static func unit2(v: Vector2) -> Vector2:
	var tamed := Vector2(tame(v.x), tame(v.y))
	return tamed.normalized() if tamed.length() > 0.01 else Vector2.RIGHT


## Has no tiny parts, with which the axis of a slerp() could not be normalized.
static func unit3(v: Vector3) -> Vector3:
	var tamed := Vector3(tame(v.x), tame(v.y), tame(v.z)).snappedf(1.0 / 4096.0)
	return tamed.normalized() if tamed.length() > 0.01 else Vector3.UP


## x is exactly _mantissa(x) * 512 ** _exponent(x).
static func _mantissa(x: float) -> int:
	if is_nan(x):
		return 0
	if is_inf(x):
		return 1 if x > 0.0 else -1
	if x == 0.0:
		return 1 if 1.0 / x > 0.0 else -1
	while absf(x) >= float(1 << 62):
		x /= 512.0
	while absf(x) < float(1 << 53):
		x *= 512.0
	return int(x)


static func _exponent(x: float) -> int:
	if not is_finite(x):
		return NOT_FINITE
	if x == 0.0:
		return ZERO
	var exponent: int = 0
	while absf(x) >= float(1 << 62):
		x /= 512.0
		exponent += 1
	while absf(x) < float(1 << 53):
		x *= 512.0
		exponent -= 1
	return exponent
