package survey

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
)

const (
	// stepM is the length of one move of a walk. A longer one would take two stairs at once, and be rejected.
	stepM = 0.25
	// maxSteps is enough moves to cross two cells.
	maxSteps = 8
	// arrivedM is the distance at which a goal counts as reached. No wall can fit in it.
	arrivedM = 0.05
	// smoothM is a rise or fall in one step so small that the way back need not be tested.
	smoothM = 0.08
	// rayOffsetM takes a ray beyond the surface that it has just met.
	rayOffsetM = 0.01
)

var down = geom.V(0, -1, 0)

// ground is a point on a walkable surface.
type ground struct {
	point       geom.Vec3
	slopeCosine float32
}

// groundUnder yields the walkable surfaces above and below p, from the top down.
func (s *surveyor) groundUnder(p geom.Vec3) func(yield func(ground) bool) {
	_, limit := s.shape.SlopeLimit.SinCos()
	bounds := s.level.Bounds()
	return func(yield func(ground) bool) {
		p.Y = bounds.Max.Y + 1
		for range maxLayers {
			hit, ok := s.level.Raycast(p, down, p.Y-bounds.Min.Y+1)
			if !ok {
				return
			}
			p.Y -= hit.DistanceM
			if hit.Normal.Y >= limit && !yield(ground{p, hit.Normal.Y}) {
				return
			}
			p.Y -= rayOffsetM
		}
	}
}

func (s *surveyor) capsule(feet geom.Vec3) level.Capsule {
	return level.Capsule{Feet: feet, RadiusM: s.shape.RadiusM, HeightM: s.shape.HeightM}
}

// standOn returns where a body comes to rest on the ground, if it has room there.
func (s *surveyor) standOn(g ground) (geom.Vec3, bool) {
	const dropM = 0.03
	// On a slope the round foot touches uphill of its lowest point.
	feet := g.point.Raised(s.shape.RadiusM/g.slopeCosine - s.shape.RadiusM + dropM)
	if s.level.Overlaps(s.capsule(feet)) {
		return feet, false
	}
	body := walk.Body{Feet: feet, Velocity: down.Scale(2 * dropM)}
	s.walker.Move(s.space, s.shape, &body, 1)
	return body.Feet, body.Grounded
}

// walkTowards goes as near to goal as it can without leaving the ground; goal's height is ignored.
// The walk is smooth if it arrived and met nothing like a step.
func (s *surveyor) walkTowards(feet, goal geom.Vec3) (_ geom.Vec3, smooth bool) {
	smooth = true
	leftM := goal.Sub(feet).Flat().Length()
	for range maxSteps {
		if leftM < arrivedM {
			return feet, smooth
		}
		body := walk.Body{Feet: feet, Velocity: goal.Sub(feet).Flat().Scale(min(stepM/leftM, 1)), Grounded: true}
		s.walker.Move(s.space, s.shape, &body, 1)
		nowM := goal.Sub(body.Feet).Flat().Length()
		if !body.Grounded || nowM > leftM-rayOffsetM {
			break
		}
		smooth = smooth && math32.Abs(body.Feet.Y-feet.Y) < smoothM
		feet, leftM = body.Feet, nowM
	}
	return feet, false
}

// roundTrip walks towards goal, and reports whether it ended over ground and with a way back.
func (s *surveyor) roundTrip(from, goal geom.Vec3) (geom.Vec3, bool) {
	feet, smooth := s.walkTowards(from, goal)
	if smooth {
		return feet, true
	}
	// The round foot can hang on an edge, with nothing under the body.
	if !s.level.Blocked(feet.Raised(s.shape.RadiusM), feet.Raised(-s.shape.StepM)) {
		return feet, false
	}
	back, _ := s.walkTowards(feet, from)
	return feet, s.samePosition(back, from)
}

// connects reports whether a body can walk from a to b and back.
func (s *surveyor) connects(a, b geom.Vec3) bool {
	feet, ok := s.roundTrip(a, b)
	return ok && s.samePosition(feet, b)
}

func (s *surveyor) samePosition(a, b geom.Vec3) bool {
	return a.Sub(b).Flat().Length() < arrivedM && math32.Abs(a.Y-b.Y) < s.shape.StepM
}
