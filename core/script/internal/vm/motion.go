package vm

import "github.com/salient-net/salient/core/geom"

// The methods that movement code calls most have instructions of their own. They are written on geom.Vec3, which Go
// keeps in registers. A Vector2 has 0 for Z, which changes none of their results.

// motionSteps is what each of them costs beside its instruction.
const motionSteps = 4

// Epsilon is the size under which Godot takes a number for 0.
const Epsilon = 0.00001

func divided(v geom.Vec3, by float32) geom.Vec3 {
	return geom.Vec3{X: v.X / by, Y: v.Y / by, Z: v.Z / by}
}

// Normalized returns a vector of length 1. A Vector2 that is too short stays as it is, and a Vector3 becomes zero.
func Normalized(kind Kind, v geom.Vec3) geom.Vec3 {
	if size := v.Length(); size != 0 {
		return divided(v, size)
	}
	if kind == Vector2 {
		return v
	}
	return geom.Vec3{}
}

// LimitLength returns a vector that is no longer than a limit.
func LimitLength(v geom.Vec3, limit float32) geom.Vec3 {
	if size := v.Length(); size > 0 && limit < size {
		return divided(v, size).Scale(limit)
	}
	return v
}

// MoveToward returns a point that is nearer to another by at most delta.
func MoveToward(from, to geom.Vec3, delta float32) geom.Vec3 {
	way := to.Sub(from)
	size := way.Length()
	if size <= delta || size < Epsilon {
		return to
	}
	return from.AddScaled(divided(way, size), delta)
}
