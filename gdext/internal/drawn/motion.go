package drawn

import (
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
)

const (
	// stridesPerRootMps gives the rate of the walk cycle from the square root of the speed, as steps get both longer and
	// quicker. It is three steps a second at 4.5 m/s.
	stridesPerRootMps = 0.7
	// strokesPerS is the rate of a swimmer's cycle.
	strokesPerS = 0.6
	// minStepMps is the slowest movement that makes steps, and minLandingMps the slowest fall that ends in a landing.
	minStepMps, minLandingMps = 0.5, 2.5
	// jumpShare is the share of the rules' jump speed at which rising through the air counts as a jump.
	jumpShare = 0.45
	// maxFrameS is the longest time between two frames that are compared. A longer one is a seek or a freeze.
	maxFrameS = 1
)

// A CueKind is something that a drawn player has just done.
type CueKind uint8

// The kinds.
const (
	Stepped CueKind = iota
	Jumped
	Landed
	ReloadStarted
)

// A Cue is one of those. A landing has the SpeedMps of the fall.
type Cue struct {
	Kind     CueKind
	Player   sim.ID
	SpeedMps float32
}

// A Motion is how far a player is through their animations, each from 0 to 1.
type Motion struct {
	// Stride is the phase of the walk cycle. A foot comes down at 0 and at 0.5.
	Stride float32
	// Reload is zero unless they are reloading.
	Reload float32
}

// A Tracker follows each drawn player from frame to frame. The zero value is ready.
type Tracker struct {
	// Cues are those of the last Update.
	Cues []Cue

	players [sim.MaxPlayers]tracked
	frame   uint64
	nowS    float64
	killer  sim.ID
}

type tracked struct {
	Motion
	id    sim.ID
	life  uint8
	frame uint64
	// fallMps is the fastest that they have fallen since they last rose or stood.
	fallMps           float32
	rising, reloading bool
}

// Motion returns that of a player in the last frame.
func (t *Tracker) Motion(id sim.ID) Motion {
	if id.Slot() >= sim.MaxPlayers {
		return Motion{}
	}
	return t.players[id.Slot()].Motion
}

// Update takes the next frame, and its time in seconds from any origin.
func (t *Tracker) Update(f *link.Frame, nowS float64) {
	seconds := float32(nowS - t.nowS)
	t.nowS = nowS
	t.Cues = t.Cues[:0]
	t.frame++
	if !(seconds >= 0 && seconds <= maxFrameS) || t.killer != f.KillCam.Killer {
		t.killer = f.KillCam.Killer
		t.frame++
		seconds = 0
	}
	if f.World == nil {
		return
	}
	if f.ID.Slot() < sim.MaxPlayers && f.KillCam.Killer == 0 {
		t.follow(f, &f.Self, seconds)
		// Only the local player of a played match has the exact time that is left.
		if ticks := f.Local.ReloadTicks; ticks > 0 && f.Weapon.ReloadS > 0 {
			t.players[f.ID.Slot()].Reload = max(1-float32(ticks)/sim.TickRate/f.Weapon.ReloadS, 0)
		}
	}
	for i := range f.Others {
		t.follow(f, &f.Others[i], seconds)
	}
}

func (t *Tracker) follow(f *link.Frame, o *client.Other, seconds float32) {
	p, cues := &t.players[o.ID.Slot()], len(t.Cues)
	known := p.id == o.ID && p.life == o.State.Life && p.frame == t.frame-1
	if !known {
		// Each starts at another phase, so that a squad does not march in step.
		*p = tracked{id: o.ID, life: o.State.Life, Motion: Motion{Stride: float32(o.ID.Slot()%7) / 7}}
	}
	p.frame = t.frame
	if p.stride(o, seconds) {
		t.Cues = append(t.Cues, Cue{Kind: Stepped, Player: o.ID})
	}
	airborne := Airborne(o)
	rising := airborne && o.Velocity.Y > max(jumpShare*f.Rules.Movement.JumpSpeedMps, minStepMps)
	if rising && !p.rising {
		t.Cues = append(t.Cues, Cue{Kind: Jumped, Player: o.ID})
	}
	if (o.Grounded || o.State.Swimming) && p.fallMps >= minLandingMps {
		t.Cues = append(t.Cues, Cue{Kind: Landed, Player: o.ID, SpeedMps: p.fallMps})
	}
	p.rising = rising
	p.fallMps = max(p.fallMps, -o.Velocity.Y)
	if !airborne || rising {
		p.fallMps = 0
	}
	if o.Reloading && !p.reloading {
		t.Cues = append(t.Cues, Cue{Kind: ReloadStarted, Player: o.ID})
	}
	p.reloading = o.Reloading
	p.Reload = min(p.Reload+seconds/max(o.Weapon.ReloadS, 0.01), 1)
	if !o.Reloading {
		p.Reload = 0
	}
	if !known || !o.Alive {
		t.Cues = t.Cues[:cues]
	}
}

// stride moves the cycle on, and reports whether that makes a step.
func (p *tracked) stride(o *client.Other, seconds float32) bool {
	speedMps := o.Velocity.Flat().Length()
	if o.Climbing || o.State.Swimming {
		speedMps = o.Velocity.Length()
	}
	rate := stridesPerRootMps * geom.Sqrt(speedMps)
	switch {
	case o.State.Swimming:
		rate = strokesPerS
	case Airborne(o) || o.Vehicle != 0:
		return false
	}
	before, after := p.Stride, p.Stride+rate*seconds
	p.Stride = after - float32(math.Floor(float64(after)))
	return int(2*after) > int(2*before) && speedMps >= minStepMps
}

// Airborne reports whether nothing holds a player up.
func Airborne(o *client.Other) bool {
	return !o.Grounded && !o.Climbing && !o.State.Swimming && o.Vehicle == 0
}
