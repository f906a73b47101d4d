package library

import (
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/script/internal/fmath"
	"github.com/salient-net/salient/core/script/internal/vm"
)

const (
	epsilon = vm.Epsilon
	tau     = 2 * math.Pi
	// pi is rounded, as C rounds it before it divides by it.
	pi = float64(math.Pi)
)

type (
	fractional interface{ float32 | float64 }
	number     interface {
		fractional | int32 | int64
	}
)

func abs[T number](x T) T {
	if x <= 0 {
		return 0 - x
	}
	return x
}

func sign[T number](x T) T {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

func lerp[T fractional](from, to, weight T) T { return from + T((to-from)*weight) }

func inverseLerp(from, to, x float64) float64 { return (x - from) / (to - from) }

func isEqualApprox[T fractional](a, b T) bool {
	return a == b || abs(a-b) < vm.Greatest(epsilon, T(epsilon*abs(a)))
}

func isZeroApprox[T fractional](x T) bool { return abs(x) < epsilon }

func isFinite[T fractional](x T) bool { return x-x == 0 } //nolint:gocritic // it is NaN for an infinity or NaN

func snapped(x, step float64) float64 {
	if step == 0 {
		return x
	}
	return float64(math.Floor(x/step+0.5) * step)
}

func snappedInt(x float64, step int64) int64 { return fmath.ToInt(snapped(x, float64(step))) }

func fposmod[T fractional](x, y T) T {
	rest := T(fmath.Mod(float64(x), float64(y)))
	if rest < 0 && y > 0 || rest > 0 && y < 0 {
		rest += y
	}
	if rest == 0 {
		return 0
	}
	return rest
}

func posmod(m *machine, x, y int64) int64 {
	rest := x % m.Divisor(y)
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return rest
}

func wrapi(x, low, high int64) int64 {
	span := high - low
	if span == 0 {
		return low
	}
	return low + ((x-low)%span+span)%span
}

func wrapf(x, low, high float64) float64 {
	span := high - low
	wrapped := x - float64(span*math.Floor((x-low)/span))
	if isZeroApprox(span) || isEqualApprox(wrapped, high) {
		return low
	}
	return wrapped
}

func pingpong(x, length float64) float64 {
	if length == 0 {
		return 0
	}
	phase := (x - length) / float64(length*2)
	return math.Abs(float64(float64((phase-math.Floor(phase))*length)*2) - length)
}

func smoothstep(from, to, x float64) float64 {
	if isEqualApprox(from, to) {
		if from <= to && !(x <= from) || from > to && x <= to {
			return 1
		}
		return 0
	}
	s := vm.Clamp(inverseLerp(from, to, x), 0, 1)
	return float64(s*s) * (3 - float64(2*s))
}

func moveToward(from, to, delta float64) float64 {
	if math.Abs(to-from) <= delta {
		return to
	}
	return from + float64(sign(to-from)*delta)
}

func angleDifference(from, to float64) float64 {
	difference := fmath.Mod(to-from, tau)
	return fmath.Mod(2*difference, tau) - difference
}

func rotateToward(from, to, delta float64) float64 {
	difference := angleDifference(from, to)
	turn := vm.Clamp(delta, math.Abs(difference)-math.Pi, math.Abs(difference))
	if difference >= 0 {
		return from + turn
	}
	return from - turn
}

func ease(x, curve float64) float64 {
	x = vm.Clamp(x, 0, 1)
	switch {
	case curve >= 1:
		return fmath.Pow(x, curve)
	case curve > 0:
		return 1 - fmath.Pow(1-x, 1/curve)
	case curve < 0 && x < 0.5:
		return fmath.Pow(x*2, -curve) * 0.5
	case curve < 0:
		return float64((1-fmath.Pow(1-float64((x-0.5)*2), -curve))*0.5) + 0.5
	}
	return 0
}

func nearestPowerOfTwo(n int64) int64 {
	return int64(uint64(1) << bits.Len64(uint64(n-1)))
}

func bezier[T fractional](start, control1, control2, end, t T) T {
	rest := 1 - t
	rest2, t2 := T(rest*rest), T(t*t)
	return T(start*T(rest2*rest)) + T(control1*rest2*t*3) + T(control2*rest*t2*3) + T(end*T(t2*t))
}

func cubic(from, to, before, after, w float64) float64 {
	linear := float64((to - before) * w)
	square := float64((float64(2*before) - float64(5*from) + float64(4*to) - after) * float64(w*w))
	cube := float64((-before + float64(3*from) - float64(3*to) + after) * float64(w*w*w))
	return 0.5 * (float64(from*2) + linear + square + cube)
}

func remap(x, fromLow, fromHigh, toLow, toHigh float64) float64 {
	return lerp(toLow, toHigh, inverseLerp(fromLow, fromHigh, x))
}

func ofFiveFloats(f func(a, b, c, d, e float64) float64) *builtin {
	return raw(func(_ *machine, a []value) value {
		return vm.FloatOf(f(a[0].Float(), a[1].Float(), a[2].Float(), a[3].Float(), a[4].Float()))
	}, floatType, floatType, floatType, floatType, floatType, floatType)
}

func toInt(round func(float64) float64) *builtin {
	return of1(func(x float64) int64 { return fmath.ToInt(round(x)) })
}

func defineMath() {
	constants["PI"], constants["TAU"] = vm.FloatOf(math.Pi), vm.FloatOf(tau)
	constants["INF"], constants["NAN"] = vm.FloatOf(math.Inf(1)), vm.FloatOf(math.NaN())

	constantFunction("sin", fast(vm.OpSin, slow(of1(fmath.Sin))))
	constantFunction("cos", fast(vm.OpCos, slow(of1(fmath.Cos))))
	constantFunction("tan", slow(of1(fmath.Tan)))
	constantFunction("asin", slow(of1(fmath.Asin)))
	constantFunction("acos", slow(of1(fmath.Acos)))
	constantFunction("atan", slow(of1(fmath.Atan)))
	constantFunction("atan2", slow(of2(fmath.Atan2)))
	constantFunction("sinh", slow(of1(fmath.Sinh)))
	constantFunction("cosh", slow(of1(fmath.Cosh)))
	constantFunction("tanh", slow(of1(fmath.Tanh)))
	constantFunction("exp", slow(of1(fmath.Exp)))
	constantFunction("log", slow(of1(fmath.Log)))
	constantFunction("pow", slow(of2(fmath.Pow)))
	constantFunction("ease", slow(of2(func(x, curve float32) float64 { return ease(float64(x), float64(curve)) })))
	constantFunction("linear_to_db", slow(of1(func(x float64) float64 { return fmath.Log(x) * (20 / math.Ln10) })))
	constantFunction("db_to_linear", slow(of1(func(x float64) float64 { return fmath.Exp(x * (math.Ln10 / 20)) })))
	constantFunction("sqrt", fast(vm.OpSqrt, of1(math.Sqrt)))

	constantFunction("absi", fast(vm.OpAbsInt, of1(abs[int64])))
	constantFunction("absf", fast(vm.OpAbsFloat, of1(math.Abs)))
	constantFunction("signi", of1(sign[int64]))
	constantFunction("signf", of1(sign[float64]))
	constantFunction("mini", fast(vm.OpMinInt, of2(vm.Least[int64])))
	constantFunction("maxi", fast(vm.OpMaxInt, of2(vm.Greatest[int64])))
	constantFunction("minf", fast(vm.OpMinFloat, of2(vm.Least[float64])))
	constantFunction("maxf", fast(vm.OpMaxFloat, of2(vm.Greatest[float64])))
	constantFunction("clampi", fast(vm.OpClampInt, of3(vm.Clamp[int64])))
	constantFunction("clampf", fast(vm.OpClampFloat, of3(vm.Clamp[float64])))
	constantFunction("floorf", fast(vm.OpFloor, of1(math.Floor)))
	constantFunction("ceilf", of1(math.Ceil))
	constantFunction("roundf", of1(math.Round))
	constantFunction("floori", toInt(math.Floor))
	constantFunction("ceili", toInt(math.Ceil))
	constantFunction("roundi", toInt(math.Round))
	constantFunction("snappedf", of2(snapped))
	constantFunction("snappedi", of2(snappedInt))
	constantFunction("fmod", slow(of2(fmath.Mod)))
	constantFunction("fposmod", slow(of2(fposmod[float64])))
	constantFunction("posmod", failing2(posmod))
	constantFunction("wrapi", of3(wrapi))
	constantFunction("wrapf", of3(wrapf))
	constantFunction("pingpong", of2(pingpong))
	constantFunction("nearest_po2", of1(nearestPowerOfTwo))

	constantFunction("lerpf", of3(lerp[float64]))
	constantFunction("inverse_lerp", of3(inverseLerp))
	constantFunction("remap", ofFiveFloats(remap))
	constantFunction("bezier_interpolate", ofFiveFloats(bezier[float64]))
	constantFunction("cubic_interpolate", ofFiveFloats(cubic))
	constantFunction("smoothstep", of3(smoothstep))
	constantFunction("move_toward", of3(moveToward))
	constantFunction("rotate_toward", slow(of3(rotateToward)))
	constantFunction("angle_difference", slow(of2(angleDifference)))
	constantFunction("lerp_angle", slow(of3(func(a, b, w float64) float64 { return a + float64(angleDifference(a, b)*w) })))
	constantFunction("deg_to_rad", of1(func(x float64) float64 { return x * (pi / 180) }))
	constantFunction("rad_to_deg", of1(func(x float64) float64 { return x * (180 / pi) }))

	constantFunction("is_nan", of1(math.IsNaN))
	constantFunction("is_inf", of1(func(x float64) bool { return math.IsInf(x, 0) }))
	constantFunction("is_finite", of1(isFinite[float64]))
	constantFunction("is_equal_approx", of2(isEqualApprox[float64]))
	constantFunction("is_zero_approx", of1(isZeroApprox[float64]))
}

func defineRandom() {
	unit := func(m *machine) float64 { return float64(float64(int64(m.Random.Uint64()>>11)) / (1 << 53)) }
	function("randomize", raw(func(*machine, []value) value { return value{} }, voidType))
	function("randi", raw(func(m *machine, _ []value) value { return vm.IntOf(int64(m.Random.Uint64() >> 32)) }, intType))
	function("randf", raw(func(m *machine, _ []value) value { return vm.FloatOf(unit(m)) }, floatType))
	function("randf_range", failing2(func(m *machine, from, to float64) float64 { return lerp(from, to, unit(m)) }))
	function("randi_range", failing2(func(m *machine, from, to int32) int64 {
		low, high := int64(min(from, to)), int64(max(from, to))
		return low + randomBelow(m, high-low+1)
	}))
	function("randfn", slow(failing2(func(m *machine, mean, deviation float64) float64 {
		radius := math.Sqrt(-2 * fmath.Log(1-unit(m)))
		return mean + float64(deviation*radius*fmath.Cos(tau*unit(m)))
	})))
}

func randomBelow(m *machine, n int64) int64 {
	high, _ := bits.Mul64(m.Random.Uint64(), uint64(n))
	return int64(high)
}
