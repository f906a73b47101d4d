package library

import (
	"math"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

func defineVectors() {
	defineFloatVector[vector2]()
	defineFloatVector[vector3]()
	defineIntVector[vector2i, vector2]()
	defineIntVector[vector3i, vector3]()

	constantFunction("Vector2", fast(vm.OpVector2, of2(func(x, y float32) vector2 { return vector2{x, y} })))
	constantFunction("Vector3", fast(vm.OpVector3, of3(func(x, y, z float32) vector3 { return vector3{x, y, z} })))
	constantFunction("Vector2i", of2(func(x, y int32) vector2i { return vector2i{x, y} }))
	constantFunction("Vector3i", of3(func(x, y, z int32) vector3i { return vector3i{x, y, z} }))

	function("Vector2.from_angle", slow(of1(func(a float32) vector2 { return vector2{cos32(a), sin32(a)} })))
	method("angle", slow(of1(func(v vector2) float32 { return atan32(v[1], v[0]) })))
	method("angle_to", slow(of2(angleTo2)))
	method("angle_to_point", slow(of2(func(a, b vector2) float32 { return atan32(b[1]-a[1], b[0]-a[0]) })))
	method("aspect", of1(func(v vector2) float32 { return v[0] / v[1] }))
	method("cross", of2(cross2))
	method("orthogonal", of1(func(v vector2) vector2 { return vector2{v[1], -v[0]} }))
	method("rotated", slow(of2(rotated2)))
	method("slerp", slow(of3(slerp2)))

	method("angle_to", slow(of2(angleTo3)))
	method("signed_angle_to", slow(of3(signedAngleTo)))
	method("cross", fast(vm.OpCross, of2(cross3)))
	method("inverse", of1(func(v vector3) vector3 { return vector3{1 / v[0], 1 / v[1], 1 / v[2]} }))
	method("rotated", slow(failing3(rotated3)))
	slerp := of3(lerpVector[vector3])
	slerp.Run = func(m *machine, a []value) value {
		c := codecOf[vector3]()
		return c.put(m, slerp3(m, c.get(m, &a[0]), c.get(m, &a[1]), float32(a[2].Float())))
	}
	method("slerp", slow(slerp))
}

// defineAnyVector adds what vectors of floats and of ints share. The suffix is that of methods such as clampf.
func defineAnyVector[V vectorOf[T], T float32 | int32](suffix string, snap func(x, step T) T) {
	c := codecOf[V]()
	constant := func(name string, v V) { constants[c.typ.Name+"."+name] = c.put(nil, v) }
	var zero V
	constant("ZERO", zero)
	constant("ONE", filled[V](T(1)))
	directions := [][2]string{{"LEFT", "RIGHT"}, {"UP", "DOWN"}}
	if len(zero) == 3 {
		directions = [][2]string{{"LEFT", "RIGHT"}, {"DOWN", "UP"}, {"FORWARD", "BACK"}}
	}
	for axis, names := range directions {
		constants[c.typ.Name+".AXIS_"+"XYZ"[axis:axis+1]] = vm.IntOf(int64(axis))
		v := zero
		v[axis] = -1
		constant(names[0], v)
		v[axis] = 1
		constant(names[1], v)
	}

	operator("unary -", of1(func(v V) V { return each(v, func(x T) T { return -x }) }))
	operator("unary +", of1(func(v V) V { return v }))
	equality(of2(func(a, b V) bool { return a == b }))
	order(of2(func(a, b V) bool { return precedes[V, T](a, b, false) }),
		of2(func(a, b V) bool { return precedes[V, T](a, b, true) }))

	method("abs", of1(func(v V) V { return each(v, abs[T]) }))
	method("sign", of1(func(v V) V { return each(v, sign[T]) }))
	withScalarForm := func(name string, f func(T, T) T) {
		method(name, of2(func(a, b V) V { return pairwise(a, b, f) }))
		method(name+suffix, of2(func(a V, b T) V { return pairwise(a, filled[V](b), f) }))
	}
	withScalarForm("min", vm.Least[T])
	withScalarForm("max", vm.Greatest[T])
	withScalarForm("snapped", snap)
	clampParts := func(v, low, high V) V {
		for i := range len(v) {
			v[i] = vm.Clamp(v[i], low[i], high[i])
		}
		return v
	}
	method("clamp", of3(clampParts))
	method("clamp"+suffix, of3(func(v V, low, high T) V { return clampParts(v, filled[V](low), filled[V](high)) }))
	method("max_axis_index", of1(func(v V) (best int) {
		for i := 1; i < len(v); i++ {
			if v[best] < v[i] {
				best = i
			}
		}
		return best
	}))
	method("min_axis_index", of1(func(v V) (best int) {
		for i := 1; i < len(v); i++ {
			if isLess := v[best] < v[i]; !isLess {
				best = i
			}
		}
		return best
	}))
}

func defineFloatVector[V vector]() {
	defineMotion(codecOf[V]().typ)
	defineAnyVector[V]("f", func(x, step float32) float32 { return float32(snapped(float64(x), float64(step))) })
	c := codecOf[V]()
	constants[c.typ.Name+".INF"] = c.put(nil, filled[V](float32(math.Inf(1))))

	operator("+", fast(vm.OpAddVector, of2(add[V])))
	operator("-", fast(vm.OpSubVector, of2(sub[V])))
	operator("*", fast(vm.OpMulVector, of2(func(a, b V) V { return pairwise(a, b, func(x, y float32) float32 { return x * y }) })))
	operator("/", of2(func(a, b V) V { return pairwise(a, b, func(x, y float32) float32 { return x / y }) }))
	operator("*", fast(vm.OpScaleVector, of2(scale[V])))
	operator("*", swapped(fast(vm.OpScaleVector, of2(scale[V]))))
	operator("/", fast(vm.OpShrinkVector, of2(shrink[V])))

	rounding := func(name string, round func(float64) float64) {
		method(name, of1(func(v V) V { return each(v, func(x float32) float32 { return float32(round(float64(x))) }) }))
	}
	rounding("floor", math.Floor)
	rounding("ceil", math.Ceil)
	rounding("round", math.Round)
	method("dot", fast(vm.OpDot, of2(dot[V])))
	method("length", fast(vm.OpLength, of1(length[V])))
	method("length_squared", fast(vm.OpLengthSquared, of1(func(v V) float32 { return dot(v, v) })))
	method("distance_to", fast(vm.OpDistance, of2(func(a, b V) float32 { return length(sub(b, a)) })))
	method("distance_squared_to", of2(func(a, b V) float32 { return dot(sub(b, a), sub(b, a)) }))
	method("project", of2(func(v, onto V) V { return scale(onto, dot(v, onto)/dot(onto, onto)) }))
	method("reflect", failing2(reflect[V]))
	method("bounce", failing2(func(m *machine, v, normal V) V { return scale(reflect(m, v, normal), -1) }))
	method("slide", failing2(func(m *machine, v, normal V) V {
		checkUnit(m, normal)
		return sub(v, scale(normal, dot(v, normal)))
	}))
	method("posmod", slow(of2(func(v V, by float32) V { return pairwise(v, filled[V](by), fposmod[float32]) })))
	method("posmodv", slow(of2(func(v, by V) V { return pairwise(v, by, fposmod[float32]) })))
	method("is_normalized", of1(isNormalized[V]))
	method("is_finite", of1(func(v V) bool { return every(v, isFinite[float32]) }))
	method("is_zero_approx", of1(func(v V) bool { return every(v, isZeroApprox[float32]) }))
	method("is_equal_approx", of2(func(a, b V) bool {
		for i := range len(a) {
			if !isEqualApprox(a[i], b[i]) {
				return false
			}
		}
		return true
	}))
}

// defineIntVector adds a vector of ints, given the vector of floats of its size.
func defineIntVector[V vectorOf[int32], F vector]() {
	defineAnyVector[V]("i", func(x, step int32) int32 { return fmath.ToInt32(snapped(float64(x), float64(step))) })
	c := codecOf[V]()
	constants[c.typ.Name+".MIN"] = c.put(nil, filled[V](int32(math.MinInt32)))
	constants[c.typ.Name+".MAX"] = c.put(nil, filled[V](int32(math.MaxInt32)))

	times := func(x, y int32) int32 { return x * y }
	operator("+", fast(vm.OpAddIntVector, of2(func(a, b V) V { return pairwise(a, b, func(x, y int32) int32 { return x + y }) })))
	operator("-", of2(func(a, b V) V { return pairwise(a, b, func(x, y int32) int32 { return x - y }) }))
	operator("*", of2(func(a, b V) V { return pairwise(a, b, times) }))
	byInt := of2(func(a V, n int32) V { return pairwise(a, filled[V](n), times) })
	operator("*", byInt)
	operator("*", swapped(byInt))
	dividing := func(name string, f func(x, y int32) int32) {
		divide := func(m *machine, a, b V) V {
			return pairwise(a, b, func(x, y int32) int32 { return f(x, int32(m.Divisor(int64(y)))) })
		}
		operator(name, failing2(divide))
		operator(name, failing2(func(m *machine, a V, n int32) V { return divide(m, a, filled[V](n)) }))
	}
	dividing("/", func(x, y int32) int32 { return x / y })
	dividing("%", func(x, y int32) int32 { return x % y })

	floats := func(v V) (f F) {
		for i := range len(v) {
			f[i] = float32(v[i])
		}
		return f
	}
	byFloat := of2(func(v V, x float32) F { return scale(floats(v), x) })
	operator("*", byFloat)
	operator("*", swapped(byFloat))
	operator("/", failing2(func(m *machine, v V, x float64) F {
		if x == 0 {
			m.Divisor(0)
		}
		return shrink(floats(v), float32(x))
	}))

	squared := func(a, b V) (total int64) {
		for i := range len(a) {
			total += int64(b[i]-a[i]) * int64(b[i]-a[i])
		}
		return total
	}
	var zero V
	method("length_squared", of1(func(v V) int64 { return squared(zero, v) }))
	method("length", of1(func(v V) float64 { return math.Sqrt(float64(squared(zero, v))) }))
	method("distance_squared_to", of2(squared))
	method("distance_to", of2(func(a, b V) float64 { return math.Sqrt(float64(squared(a, b))) }))
}

// PartIndex returns which part of a kind of vector has a name, or -1.
func PartIndex(kind vm.Kind, name string) int {
	if len(name) != 1 || name[0] < 'x' || int(name[0]-'x') >= kind.Parts() {
		return -1
	}
	return int(name[0] - 'x')
}

// PartType returns the type of the parts of a kind of vector.
func PartType(kind vm.Kind) *vm.Type {
	if kind >= vm.Vector2i {
		return intType
	}
	return floatType
}

// Part returns the builtins that read one part of a vector, and that return the vector with that part replaced.
func Part(t *vm.Type, index int) (get, with *vm.Builtin) {
	part := PartType(t.Kind)
	get = pure(raw(func(_ *machine, a []value) value { return a[0].Part(index) }, part, t))
	with = raw(func(_ *machine, a []value) value { return a[0].WithPart(index, a[1]) }, t, t, part)
	get.Op, get.K = vm.OpIntPart, uint64(index)
	if part == floatType {
		get.Op = vm.OpX + vm.Op(index)
		with.Op, with.K = vm.OpWithPart, uint64(index)
	}
	return get, with
}
