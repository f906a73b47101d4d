package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// scopeZoom is the least magnification that counts as a scope.
const scopeZoom = 2

// allRoundCos stands for the cosine of a cone that holds every direction.
const allRoundCos = -2

// A Viewpoint is what the server knows about a client's view that is not in the frame.
type Viewpoint struct {
	Slot int
	// Input is the newest that has arrived, which the frame has not simulated yet.
	Input sim.Input
	// LagTicks is how far the client's own player runs ahead of the others that it draws.
	LagTicks int
}

// A viewVolume is the cones and ranges within which one player sees and hears.
type viewVolume struct {
	eye, facing geom.Vec3
	// The cosines are of half the width of each cone, margin included. Below -1 it is all round.
	viewCos, scopeCos               float32
	rangeM, keepRangeM, scopeRangeM float32
	footstepsM, noiseM, allRoundM   float32
	// forEntities lets a scan skip what only players need: noise, touching and withinStep.
	forEntities bool
}

func (s *Scene) viewVolume(viewpoint Viewpoint) viewVolume {
	r, body := s.rules, &s.frame.Players[viewpoint.Slot]
	halfDeg := min(r.ViewDeg/2+r.TurnMarginDeg, 180)
	f := viewVolume{
		eye: s.eye(viewpoint.Slot), facing: geom.Direction(viewpoint.Input.Yaw, viewpoint.Input.Pitch),
		rangeM: r.RangeM, keepRangeM: r.RangeM + SlackM, footstepsM: r.FootstepsM, noiseM: r.NoiseM, allRoundM: r.AllRoundM,
	}
	_, f.viewCos = geom.Degrees(halfDeg).SinCos()
	if !body.Alive() || halfDeg == 180 { // a dead player may respawn facing any direction
		f.viewCos = allRoundCos
	}
	if weapon := s.world.Weapon(body); body.AimTicks > 0 && weapon.AimZoom >= scopeZoom {
		_, f.scopeCos = geom.Degrees(halfDeg / weapon.AimZoom).SinCos()
		f.scopeRangeM = min(r.RangeM*weapon.AimZoom, weapon.RangeM)
	}
	return f
}
