package builtin

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
)

// mul rounds a product, so that the compiler cannot fuse it into a sum.
func mul(a, b float32) float32 { return float32(a * b) }

// times returns n times a step.
func times(n int, step float32) float32 { return mul(float32(n), step) }

func mix(a, b, t float32) float32 { return a + mul(b-a, t) }

// ramp goes from 0 at x = from to 1 at x = to.
func ramp(x, from, to float32) float32 { return geom.Clamp(float32((x-from)/(to-from)), 0, 1) }

// ease is ramp with smooth ends, like smoothstep.
func ease(x, from, to float32) float32 {
	t := ramp(x, from, to)
	return mul(mul(t, t), 3-mul(2, t))
}

// randomAt returns the random stream of one point of a lattice.
func randomAt(seed uint64, i, j int) geom.Random {
	r := geom.Random(seed<<48 ^ uint64(uint16(i))<<24 ^ uint64(uint16(j)))
	return geom.Random(r.Uint64())
}

// noise is smooth, lies in [-1, 1], and has features about sizeM across.
func noise(seed uint64, p geom.Vec3, sizeM float32) float32 {
	x, z := float32(p.X/sizeM), float32(p.Z/sizeM)
	left, near := math32.Floor(x), math32.Floor(z)
	corner := func(di, dj int) float32 {
		r := randomAt(seed, int(left)+di, int(near)+dj)
		return r.Between(-1, 1)
	}
	across := ease(x-left, 0, 1)
	return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across), ease(z-near, 0, 1))
}

func pick[T any](r *geom.Random, choices ...T) T { return choices[r.Below(len(choices))] }
