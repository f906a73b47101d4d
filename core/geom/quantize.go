package geom

import "math"

// Round returns the nearest integer, halves going up. It saturates at ±2³⁰ and gives the lower
// limit for NaN, because a plain conversion of such values differs between processors.
func Round(x float32) int32 { return int32(math.Floor(float64(Clamp(x, -1<<30, 1<<30)) + 0.5)) }

// A Grid quantizes to this many steps per unit.
type Grid float32

// Centimetres is the grid on which players see each other's positions.
const Centimetres Grid = 100

// Index returns the step nearest to x.
func (g Grid) Index(x float32) int32 { return Round(float32(x * float32(g))) }

// Value returns the coordinate of a step.
func (g Grid) Value(index int32) float32 { return float32(float32(index) / float32(g)) }

// Snap returns the grid point nearest to v.
func (g Grid) Snap(v Vec3) Vec3 {
	return V(g.Value(g.Index(v.X)), g.Value(g.Index(v.Y)), g.Value(g.Index(v.Z)))
}
