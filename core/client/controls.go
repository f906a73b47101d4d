package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// controlsLast is how long controls hold without being set again, so that a game stuck in a
// scene load does not walk its player off a cliff. The aim, the weapon and the stance stay.
const controlsLast = time.Second

// Controls are what the player is doing now.
type Controls struct {
	// Right and Forward run from -1 to 1, relative to Yaw.
	Right, Forward float32
	Yaw, Pitch     geom.Angle
	Buttons        sim.Buttons
	// Slot is which of the loadout's weapons to hold.
	Slot int
}

// Input returns the controls as one tick's input, without its seed and sight.
func (c Controls) Input() sim.Input {
	return sim.Input{
		Buttons: c.Buttons & sim.AllButtons, Right: axis(c.Right), Forward: axis(c.Forward), Yaw: c.Yaw, Pitch: sim.ClampPitch(c.Pitch), Slot: uint8(c.Slot),
	}
}

// SetControls says what the coming ticks do. Call it for each rendered frame. A button that is
// pressed and released between two ticks still counts for one.
func (s *Session) SetControls(now time.Duration, c Controls) {
	s.controls = latch{held: c, tapped: s.controls.tapped | c.Buttons&^s.controls.held.Buttons, setAt: now, set: true}
}

type latch struct {
	held   Controls
	tapped sim.Buttons
	setAt  time.Duration
	set    bool
}

// take returns the next tick's input, without its seed and sight.
func (l *latch) take(now time.Duration, p *sim.Player) sim.Input {
	if !l.set {
		return sim.Idle(p)
	}
	c := l.held
	c.Buttons |= l.tapped
	if c.Slot < 0 || c.Slot >= rules.MaxSlots {
		c.Slot = int(p.Slot)
	}
	if now-l.setAt > controlsLast {
		c = Controls{Yaw: c.Yaw, Pitch: c.Pitch, Buttons: l.held.Buttons & sim.StanceButtons, Slot: c.Slot}
	}
	l.tapped = 0
	return c.Input()
}

func axis(value float32) int8 {
	if value != value { // NaN
		return 0
	}
	return int8(geom.Round(geom.Clamp(value, -1, 1) * sim.MaxAxis))
}
