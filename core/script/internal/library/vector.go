package library

import (
	"math"

	"github.com/salient-net/salient/core/script/internal/fmath"
)

// The functions here take vectors of either size. They round after each operation, in the order that Godot does.
type (
	vectorOf[T number] interface{ [2]T | [3]T }
	vector             = vectorOf[float32]
)

func each[V vectorOf[T], T number](v V, f func(T) T) V {
	for i := range len(v) {
		v[i] = f(v[i])
	}
	return v
}

func pairwise[V vectorOf[T], T number](a, b V, f func(T, T) T) V {
	for i := range len(a) {
		a[i] = f(a[i], b[i])
	}
	return a
}

func every[V vectorOf[T], T number](v V, test func(T) bool) bool {
	for i := range len(v) {
		if !test(v[i]) {
			return false
		}
	}
	return true
}

func filled[V vectorOf[T], T number](x T) (v V) { return each(v, func(T) T { return x }) }

func add[V vector](a, b V) V {
	for i := range len(a) {
		a[i] += b[i]
	}
	return a
}

func sub[V vector](a, b V) V {
	for i := range len(a) {
		a[i] -= b[i]
	}
	return a
}

func scale[V vector](v V, by float32) V {
	for i := range len(v) {
		v[i] = float32(v[i] * by)
	}
	return v
}

func shrink[V vector](v V, by float32) V {
	for i := range len(v) {
		v[i] /= by
	}
	return v
}

func dot[V vector](a, b V) float32 {
	total := float32(a[0] * b[0])
	for i := 1; i < len(a); i++ {
		total += float32(a[i] * b[i])
	}
	return total
}

func sqrt32(x float32) float32     { return float32(math.Sqrt(float64(x))) }
func sin32(x float32) float32      { return float32(fmath.Sin(float64(x))) }
func cos32(x float32) float32      { return float32(fmath.Cos(float64(x))) }
func atan32(y, x float32) float32  { return float32(fmath.Atan2(float64(y), float64(x))) }
func length[V vector](v V) float32 { return sqrt32(dot(v, v)) }

func isNormalized[V vector](v V) bool { return abs(dot(v, v)-1) < 0.001 }

// checkUnit fails where Godot's debug build gives an error and its release build does not.
func checkUnit[V vector](m *machine, v V) {
	if !isNormalized(v) {
		m.Fail("the normal or axis must have the length 1; pass it normalized()")
	}
}

func reflect[V vector](m *machine, v, normal V) V {
	checkUnit(m, normal)
	return sub(scale(scale(normal, 2), dot(v, normal)), v)
}

func lerpVector[V vector](a, b V, weight float32) V { return add(a, scale(sub(b, a), weight)) }

func cross2(a, b vector2) float32 { return float32(a[0]*b[1]) - float32(a[1]*b[0]) }

func cross3(a, b vector3) vector3 {
	return vector3{
		float32(a[1]*b[2]) - float32(a[2]*b[1]),
		float32(a[2]*b[0]) - float32(a[0]*b[2]),
		float32(a[0]*b[1]) - float32(a[1]*b[0]),
	}
}

func angleTo2(a, b vector2) float32 { return atan32(cross2(a, b), dot(a, b)) }
func angleTo3(a, b vector3) float32 { return atan32(length(cross3(a, b)), dot(a, b)) }

func signedAngleTo(a, b, axis vector3) float32 {
	if dot(cross3(a, b), axis) < 0 {
		return -angleTo3(a, b)
	}
	return angleTo3(a, b)
}

func rotated2(v vector2, angle float32) vector2 {
	sin, cos := sin32(angle), cos32(angle)
	return vector2{dot(v, vector2{cos, -sin}), dot(v, vector2{sin, cos})}
}

// rotated3 multiplies by the matrix of Rodrigues' formula.
func rotated3(m *machine, v, axis vector3, angle float32) vector3 {
	checkUnit(m, axis)
	sin, cos := sin32(angle), cos32(angle)
	var rows [3]vector3
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		square := float32(axis[i] * axis[i])
		rows[i][i] = square + float32(cos*(1-square))
		along := float32(float32(axis[i]*axis[j]) * (1 - cos))
		across := float32(axis[k] * sin)
		rows[i][j], rows[j][i] = along-across, along+across
	}
	return vector3{dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}
}

// slerpScale is the length of a slerp's result, as a multiple of that of its start.
func slerpScale[V vector](from, to V, weight float32) float32 {
	return lerp(length(from), length(to), weight) / length(from)
}

func slerp2(from, to vector2, weight float32) vector2 {
	if length(from) == 0 || length(to) == 0 {
		return lerpVector(from, to, weight)
	}
	return scale(rotated2(from, angleTo2(from, to)*weight), slerpScale(from, to, weight))
}

func slerp3(m *machine, from, to vector3, weight float32) vector3 {
	axis := cross3(from, to)
	if length(from) == 0 || length(to) == 0 || length(axis) == 0 {
		return lerpVector(from, to, weight)
	}
	return scale(rotated3(m, from, shrink(axis, length(axis)), angleTo3(from, to)*weight), slerpScale(from, to, weight))
}

// precedes compares vectors by their first parts that differ.
func precedes[V vectorOf[T], T number](a, b V, orEqual bool) bool {
	for i := range len(a) {
		if a[i] != b[i] {
			return a[i] < b[i]
		}
	}
	return orEqual
}
