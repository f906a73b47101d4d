package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
)

// CanWalkAway reports whether a player has room to stand at a place in a frame, and could walk a distance away
// from it. So the place is in no room or pen that is smaller than that. It tries eight headings and follows
// walls, but finds no way through a maze.
func (w *World) CanWalkAway(f *Frame, feet geom.Vec3, distanceM float32) bool {
	const headings = 8
	space := w.spaceAround(f, feet, distanceM+w.rules.Stand.HeightM)
	if !w.scratch[0].probe.Fits(space, w.Capsule(&Player{Feet: feet})) {
		return false
	}
	for i := range geom.Angle(headings) {
		if w.walksAway(space, feet, geom.Direction(i*(1<<16/headings), 0), distanceM) {
			return true
		}
	}
	return false
}

func (w *World) walksAway(space *solid.Space, from, heading geom.Vec3, distanceM float32) bool {
	// A stride that gains less than leastGainM has met a dead end, and more than mostFalls in a row a cliff.
	const strideM, leastGainM, mostFalls = 0.4, 0.1, 3
	body := walk.Body{Feet: from}
	shape := w.shape(&Player{})
	falls := 0
	for body.Feet.Sub(from).Flat().Length() < distanceM {
		before := body.Feet
		body.Velocity = heading.Scale(strideM)
		if body.Grounded {
			falls = 0
		} else {
			body.Velocity.Y = -strideM
			falls++
		}
		w.scratch[0].walker.Move(space, shape, &body, 1)
		if body.Feet.Sub(before).Dot(heading) < leastGainM || falls > mostFalls {
			return false
		}
	}
	return true
}
