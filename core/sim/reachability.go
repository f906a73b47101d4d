package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// Boarding, leaving a vehicle, building and spawning all put something where no one walked. Each first sweeps a capsule
// to that point, to prove that no wall is in between. A ray would pass through a slit or between the bars of a fence.
// The capsule is a prone player's, so an opening counts only if someone could crawl through it.

// arrivalToleranceM is how near to its goal a sweep must end. It covers rounding far from the origin.
const arrivalToleranceM = 0.004

// proneCapsule returns the capsule of a prone player, which is the smallest that a player can have.
func (w *World) proneCapsule(feet geom.Vec3) level.Capsule {
	return level.Capsule{Feet: feet, RadiusM: w.rules.Body.RadiusM, HeightM: w.rules.Prone.HeightM}
}

// raisedFeet returns a player's feet raised by up to a height, but no further than keeps a prone capsule inside their
// own.
func (w *World) raisedFeet(p *Player, heightM float32) geom.Vec3 {
	return p.Feet.Raised(min(heightM, w.heightM(p)-w.rules.Prone.HeightM))
}

// climbHeightM is the height of what a player could step or jump onto.
func (w *World) climbHeightM(p *Player) float32 {
	r := &w.rules.Movement
	if !p.Grounded {
		return w.rules.Body.StepHeightM
	}
	return w.rules.Body.StepHeightM + float32(r.JumpSpeedMps*r.JumpSpeedMps)/(r.GravityMps2+r.GravityMps2)
}

// canSlideAlong reports whether a capsule can slide through a list of points. It ignores the solid at index skip.
func (w *World) canSlideAlong(space *solid.Space, body level.Capsule, skip int, points ...geom.Vec3) bool {
	for _, point := range points {
		if !w.scratch[0].probe.Slide(space, body, point, skip).Sub(point).Within(arrivalToleranceM) {
			return false
		}
		body.Feet = point
	}
	return true
}

// canGoTo reports whether a player could get their feet to a point nearby: straight, or up, across and down.
func (w *World) canGoTo(space *solid.Space, p *Player, feet geom.Vec3, skip int) bool {
	climbM := w.climbHeightM(p)
	body := w.proneCapsule(w.raisedFeet(p, climbM))
	if w.canSlideAlong(space, body, skip, feet) {
		return true
	}
	// The low way fits under a ceiling, and the high one over a wall.
	for _, top := range [...]float32{geom.Clamp(feet.Y, body.Feet.Y, p.Feet.Y+climbM), p.Feet.Y + climbM} {
		if w.canSlideAlong(space, body, skip, geom.V(p.Feet.X, top, p.Feet.Z), geom.V(feet.X, max(top, feet.Y), feet.Z), feet) {
			return true
		}
	}
	return false
}

// findExit slides a capsule from inside the solid at an index to a spot beside it, and drops it to any ground that is
// near. It reports whether the way is free, with room for a stance at its end.
func (w *World) findExit(index int, from, spot geom.Vec3, stance Stance) (feet geom.Vec3, ok bool) {
	// The body may end up to shortM from the spot, as when a wall leaves only just enough room.
	const shortM, dropM = 0.2, 2
	s := &w.scratch[0]
	feet = s.probe.Slide(w.space, w.proneCapsule(from), spot, index)
	if !feet.Sub(spot).Within(shortM) {
		return geom.Vec3{}, false
	}
	body := w.proneCapsule(s.walker.Depenetrate(w.space, w.shape(&Player{Stance: Lying}), feet))
	if ground, found := s.probe.Sweep(w.space, body, geom.V(0, -dropM, 0), solid.None); found {
		body.Feet.Y -= ground.DistanceM
	}
	body.HeightM = w.stances[stance].HeightM
	return body.Feet, s.probe.Fits(w.space, body)
}

// displacedFeet depenetrates a player from start, after the solid at an index has moved. It reports whether they fit at
// the result and could get there. The point carried is where their feet would be if they had moved with the solid.
func (w *World) displacedFeet(p *Player, start, carried geom.Vec3, index int) (feet geom.Vec3, ok bool) {
	s, body := &w.scratch[0], w.Capsule(p)
	end := body
	end.Feet = s.walker.Depenetrate(w.space, w.shape(p), start)
	if !s.probe.Fits(w.space, end) || !w.canSlideAlong(w.space, body, index, end.Feet) {
		return end.Feet, false
	}
	// Relative to the solid, the player went from carried to the end. That path must not enter the solid.
	offset := end.Feet.Sub(carried)
	distanceM, _, met := w.space.Solid(index).Raycast(carried.Raised(float32(body.HeightM/2)), offset.Unit(), offset.Length())
	return end.Feet, !met || distanceM == 0
}

// solidsAround returns a collision space with those of a frame's solids that are within a distance of a point. It is
// valid until the next call, and indexed like the frame's entities.
func (w *World) solidsAround(f *Frame, point geom.Vec3, distanceM float32) *solid.Space {
	w.querySpace.Clear()
	for i := range f.Entities {
		e := &f.Entities[i]
		if hull := w.hullOf(e); hull != nil && e.Position.Sub(point).Within(distanceM+hull.RadiusM()) {
			w.querySpace.Add(hull, e.Position, e.Rotation)
		} else {
			w.querySpace.AddGap()
		}
	}
	w.querySpace.Fit()
	return w.querySpace
}
