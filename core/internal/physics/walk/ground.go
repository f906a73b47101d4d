package walk

import (
	"math"

	"github.com/salient-net/salient/core/internal/physics/collide"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// touchingM is how near a second triangle must be to share a contact. It covers the rounding
// between two meshes that were meant to be flush.
const touchingM = 2e-4

// treadProbesM are the distances behind a steep contact at which to look for the top of a step.
// The first suits a bevelled stair, whose next riser is near; the second a sloping kerb.
var treadProbesM = [...]float64{0.08, 0.3}

// supports reports whether a capsule at feet can stand on a contact, having come from the height
// fromY.
//
// A round foot meets the edge of a step at a steep angle, so the contact's own normal does not
// decide: what counts is whether the thing it touches has a walkable top within a step's height.
func (w *Walker) supports(contact *collide.Contact, feet vec, fromY float64) bool {
	gentle := contact.Normal.Y >= w.slopeCosine
	if gentle && contact.OnFace {
		return true
	}
	if contact.Normal.Y <= 0 || contact.Point.Y-fromY > w.step {
		return false
	}
	return gentle || w.touchesWalkable(feet) || w.findsTread(contact, feet, fromY)
}

func (w *Walker) touchesWalkable(feet vec) bool {
	c := w.capsule(feet, 0)
	for _, candidate := range w.nearby.Candidates(c, vec{}, -touchingM) {
		if t := w.nearby.Triangle(candidate.Index); t != nil && math.Abs(t.Normal.Y) >= w.slopeCosine && t.PlaneGap(*c) < touchingM {
			if contact := t.Contact(*c); contact.Gap < touchingM && contact.Normal.Y > 0 {
				return true
			}
		}
	}
	return false
}

// findsTread looks over a steep contact, at step height, for walkable ground.
func (w *Walker) findsTread(contact *collide.Contact, feet vec, fromY float64) bool {
	ahead := contact.Normal.Flat().Unit().Neg()
	knee := w.origin.Add(feet.Flat().Raised(fromY + w.step))
	for _, behind := range treadProbesM {
		probe := knee.Add(contact.Point.Sub(feet).Flat()).AddScaled(ahead, behind)
		if w.space.Blocked(knee.Narrow(), probe.Narrow(), solid.None) {
			return false
		}
		if w.groundUnder(probe, float64(w.step*1.5)) {
			return true
		}
	}
	return false
}

// leavesLedge reports whether the capsule should fly off an edge instead of following it down by drop. Rolling round
// the edge is right on stairs, but over a void it would jerk the view down faster than gravity.
func (w *Walker) leavesLedge(contact *collide.Contact, lifted vec, drop float64) bool {
	const gravityDropM = 0.01 // about what a fall covers in its first tick
	return contact.Normal.Y < w.slopeCosine && drop > gravityDropM && !w.groundUnder(w.origin.Add(lifted), w.step+w.radius)
}

func (w *Walker) groundUnder(point vec, depth float64) bool {
	hit, ok := w.space.Raycast(point.Narrow(), vec{Y: -1}.Narrow(), float32(depth), solid.None)
	return ok && float64(hit.Normal.Y) >= w.slopeCosine
}
