package library

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// The methods that movement code calls most are written on geom.Vec3, which Go keeps in registers. A Vector2 has 0 for
// Z, which changes none of their results.

func divided(v geom.Vec3, by float32) geom.Vec3 {
	return geom.Vec3{X: v.X / by, Y: v.Y / by, Z: v.Z / by}
}

func limitLength(v, _ geom.Vec3, limit float32) geom.Vec3 {
	if size := v.Length(); size > 0 && limit < size {
		return divided(v, size).Scale(limit)
	}
	return v
}

func moveVectorToward(from, to geom.Vec3, delta float32) geom.Vec3 {
	way := to.Sub(from)
	size := way.Length()
	if size <= delta || size < epsilon {
		return to
	}
	return from.AddScaled(divided(way, size), delta)
}

// ofVectors returns a builtin whose receiver and result are of one type.
func ofVectors(f func(a, b geom.Vec3, scalar float32) geom.Vec3, params ...*vm.Type) *builtin {
	b := raw(func(_ *machine, a []value) value {
		last := len(a) - 1
		v := f(a[0].Padded(), a[min(1, last)].Padded(), float32(a[last].Float()))
		return vm.VectorOf(a[0].Kind(), v.X, v.Y, v.Z)
	}, params[0], params...)
	b.Op, b.Vectors = vm.OpVectors, f
	b.Steps = 4
	return b
}

func defineMotion(t *vm.Type) {
	// A Vector2 that is too short to normalize stays as it is, and a Vector3 becomes zero.
	keepsShort := t.Kind == vm.Vector2
	normalized := func(v geom.Vec3) geom.Vec3 {
		if size := v.Length(); size != 0 {
			return divided(v, size)
		}
		if keepsShort {
			return v
		}
		return geom.Vec3{}
	}
	operator("unary -", ofVectors(func(v, _ geom.Vec3, _ float32) geom.Vec3 { return v.Neg() }, t))
	method("normalized", ofVectors(func(v, _ geom.Vec3, _ float32) geom.Vec3 { return normalized(v) }, t))
	method("direction_to", ofVectors(func(a, b geom.Vec3, _ float32) geom.Vec3 { return normalized(b.Sub(a)) }, t, t))
	method("lerp", ofVectors(func(a, b geom.Vec3, weight float32) geom.Vec3 { return a.Lerp(b, weight) }, t, t, floatType))
	method("limit_length", ofVectors(limitLength, t, floatType), vm.FloatOf(1))
	method("move_toward", ofVectors(moveVectorToward, t, t, floatType))
}
