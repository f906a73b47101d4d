package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// Whatever puts a player or a structure somewhere without walking first sweeps a body there. A ray would
// not do, as it passes through a slit or between the bars of a fence. The body is that of a prone player,
// so an opening that someone could crawl through counts as a way, and no smaller one does.

// arrivalToleranceM is how near to a place a sweep must end to have got there. It covers rounding far from the origin.
const arrivalToleranceM = 0.004

// smallestBody returns the capsule of a prone player.
func (w *World) smallestBody(feet geom.Vec3) level.Capsule {
	return level.Capsule{Feet: feet, RadiusM: w.rules.Body.RadiusM, HeightM: w.rules.Prone.HeightM}
}

// raisedFeet returns those of the smallest body that is within a player's own, and up to a height over their feet.
func (w *World) raisedFeet(p *Player, heightM float32) geom.Vec3 {
	return p.Feet.Raised(min(heightM, w.heightM(p)-w.rules.Prone.HeightM))
}

// climbM is the height of what a player could step or jump onto.
func (w *World) climbM(p *Player) float32 {
	r := &w.rules.Movement
	if !p.Grounded {
		return w.rules.Body.StepHeightM
	}
	return w.rules.Body.StepHeightM + float32(r.JumpSpeedMps*r.JumpSpeedMps)/(r.GravityMps2+r.GravityMps2)
}

// canSlideAlong reports whether a capsule can slide from each place to the next, through nothing but the skipped solid.
func (w *World) canSlideAlong(space *solid.Space, body level.Capsule, skip int, places ...geom.Vec3) bool {
	for _, place := range places {
		if !w.scratch[0].probe.Slide(space, body, place, skip).Sub(place).Within(arrivalToleranceM) {
			return false
		}
		body.Feet = place
	}
	return true
}

// canGoTo reports whether a player could get their feet to a place nearby: straight, or up, across and down.
func (w *World) canGoTo(space *solid.Space, p *Player, feet geom.Vec3, skip int) bool {
	climbM := w.climbM(p)
	body := w.smallestBody(w.raisedFeet(p, climbM))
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

// findExit takes a body from inside the solid at an index to a spot beside it, and down to any ground that is
// near. It reports whether the way is free, and has room for a stance at its end.
func (w *World) findExit(index int, from, spot geom.Vec3, stance Stance) (feet geom.Vec3, ok bool) {
	// The body may end up to shortM from the spot, as when a wall leaves only just enough room.
	const shortM, dropM = 0.2, 2
	s := &w.scratch[0]
	feet = s.probe.Slide(w.space, w.smallestBody(from), spot, index)
	if !feet.Sub(spot).Within(shortM) {
		return geom.Vec3{}, false
	}
	body := w.smallestBody(s.walker.Separate(w.space, w.shape(&Player{Stance: Lying}), feet))
	if ground, found := s.probe.Sweep(w.space, body, geom.V(0, -dropM, 0), solid.None); found {
		body.Feet.Y -= ground.DistanceM
	}
	body.HeightM = w.stances[stance].HeightM
	return body.Feet, s.probe.Fits(w.space, body)
}

// displacedFeet returns where a player ends up who starts at a place, once the solid at an index has moved. Carried
// is where that solid would take them along to. It reports whether they fit there, and could get there.
func (w *World) displacedFeet(p *Player, start, carried geom.Vec3, index int) (feet geom.Vec3, ok bool) {
	s, body := &w.scratch[0], w.Capsule(p)
	end := body
	end.Feet = s.walker.Separate(w.space, w.shape(p), start)
	if !s.probe.Fits(w.space, end) || !w.canSlideAlong(w.space, body, index, end.Feet) {
		return end.Feet, false
	}
	// Seen from the solid, the player went from carried to the end. That must not lead into it from outside.
	way := end.Feet.Sub(carried)
	distanceM, _, met := w.space.Solid(index).Raycast(carried.Raised(float32(body.HeightM/2)), way.Unit(), way.Length())
	return end.Feet, !met || distanceM == 0
}

// spaceAround returns a space with the solids of any frame that are within a distance of a point. It is
// valid until the next call, and indexed like the frame's entities.
func (w *World) spaceAround(f *Frame, point geom.Vec3, distanceM float32) *solid.Space {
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
