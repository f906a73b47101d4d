package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// scopeZoom is the least magnification that counts as a scope.
const scopeZoom = 2

// A Gaze is what the server knows of a client beyond the frame.
type Gaze struct {
	Slot int
	// Input is the newest that has come, which the frame has yet to see.
	Input sim.Input
	// LagTicks is how far the client's own player runs ahead of the others that it draws.
	LagTicks int
}

// A field is where one player looks.
type field struct {
	eye, facing geom.Vec3
	// The cosines are of half the width of each cone, margin included.
	viewCos, scopeCos   float32
	rangeM, scopeRangeM float32
}

func (s *Scene) field(g Gaze) field {
	r, body := s.rules, &s.subjects[g.Slot].body
	halfDeg := min(r.ViewDeg/2+r.TurnMarginDeg, 180)
	f := field{eye: s.world.Eye(body), facing: geom.Direction(g.Input.Yaw, g.Input.Pitch), rangeM: r.RangeM}
	if _, f.viewCos = geom.Degrees(halfDeg).SinCos(); !body.Alive() { // a spawn may face anywhere
		f.viewCos = -1
	}
	if weapon := s.world.Weapon(body); body.AimTicks > 0 && weapon.AimZoom >= scopeZoom {
		_, f.scopeCos = geom.Degrees(halfDeg / weapon.AimZoom).SinCos()
		f.scopeRangeM = min(r.RangeM*weapon.AimZoom, weapon.RangeM)
	}
	return f
}

// locate returns a point's distance, whether that is in range with some slack, and whether the
// point is in view.
func (f *field) locate(point geom.Vec3, slackM float32) (distanceM float32, inRange, inView bool) {
	way := point.Sub(f.eye)
	distanceM = way.Length()
	along := way.Dot(f.facing)
	inRange = distanceM <= f.rangeM+slackM || distanceM <= f.scopeRangeM && along >= f.scopeCos*distanceM
	return distanceM, inRange, f.viewCos <= -1 || along >= f.viewCos*distanceM
}
