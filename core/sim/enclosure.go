package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
)

// CanWalkAway reports whether a player has room to stand at a point, and could walk a distance away from it. If so, the
// point is not in a sealed room smaller than that. It tries eight headings and slides along walls, but does not solve a
// maze.
func (w *World) CanWalkAway(f *Frame, feet geom.Vec3, distanceM float32) bool {
	const headings = 8
	space := w.solidsAround(f, feet, distanceM+w.rules.Stand.HeightM)
	if !w.scratch[0].probe.Fits(space, w.Capsule(&Player{Feet: feet})) {
		return false
	}
	for i := range geom.Angle(headings) {
		if _, ok := w.walk(space, feet, geom.Direction(i*(1<<16/headings), 0), distanceM); ok {
			return true
		}
	}
	return false
}

func (w *World) walk(space *solid.Space, from, heading geom.Vec3, distanceM float32) (end geom.Vec3, ok bool) {
	// A step that gains less than leastGainM has met a dead end. More than mostFalls airborne steps in a row mean a
	// cliff.
	const stepM, leastGainM, mostFalls = 0.4, 0.1, 3
	body := walk.Body{Feet: from}
	shape := w.shape(&Player{})
	falls := 0
	for body.Feet.Sub(from).Flat().Length() < distanceM {
		before := body.Feet
		body.Velocity = heading.Scale(stepM)
		if body.Grounded {
			falls = 0
		} else {
			body.Velocity.Y = -stepM
			falls++
		}
		w.scratch[0].walker.Move(space, shape, &body, 1)
		if body.Feet.Sub(before).Dot(heading) < leastGainM || falls > mostFalls {
			return end, false
		}
	}
	return body.Feet, true
}
