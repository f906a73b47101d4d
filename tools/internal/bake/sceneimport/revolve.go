package sceneimport

import (
	"iter"
	"math"

	"github.com/salient-net/salient/core/geom"
)

const (
	// sagM is how far a facet may lie inside a curved shape's true surface. Less costs triangles: a sphere 1 m
	// across has about 700.
	sagM = 0.008
	// maxQuarterSides limits a huge sphere to 65,000 triangles. It is enough for sagM up to a radius of 50 m.
	maxQuarterSides = 64
)

// revolve triangulates a capsule or a cylinder by revolving its outline about the Y axis. A capsule whose half
// height equals its radius is a sphere. stretch is the largest scale of its transform.
func revolve(capsule bool, radius, halfHeight, stretch float64) iter.Seq[triangle] {
	// A chord of the angle a sags by less than r·a²/8. A sphere's facets sag in two directions.
	sag := sagM
	if capsule {
		sag /= 2
	}
	sides := 3
	if needed := math.Ceil(math.Pi / 2 * math.Sqrt(radius*stretch/(8*sag))); needed > 3 {
		sides = int(min(needed, maxQuarterSides))
	}
	// geom's sines have the same bits on every platform, so a map does too.
	circle := make([]struct{ sin, cos float64 }, 4*sides+1)
	for i := range circle {
		sin, cos := geom.Angle(i * int(geom.QuarterTurn) / sides).SinCos()
		circle[i].sin = float64(sin)
		circle[i].cos = float64(cos)
	}

	// From the bottom to the top, with X as the distance from the axis.
	outline := []vec{{Y: -halfHeight}, {X: radius, Y: -halfHeight}, {X: radius, Y: halfHeight}, {Y: halfHeight}}
	if capsule {
		outline = nil
		for end, centre := range [2]vec{{Y: radius - halfHeight}, {Y: halfHeight - radius}} {
			for _, c := range circle[end*sides:][:sides+1] {
				outline = append(outline, centre.AddScaled(vec{X: c.sin, Y: -c.cos}, radius))
			}
		}
	}
	point := func(ring, side int) vec {
		return vec{X: outline[ring].X * circle[side].cos, Y: outline[ring].Y, Z: outline[ring].X * circle[side].sin}
	}
	return func(yield func(triangle) bool) {
		for ring := range len(outline) - 1 {
			for side := range 4 * sides {
				a := point(ring, side)
				b := point(ring, side+1)
				c := point(ring+1, side)
				d := point(ring+1, side+1)
				if !yield(triangle{a, b, c}) || !yield(triangle{b, d, c}) {
					return
				}
			}
		}
	}
}
