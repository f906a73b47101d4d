package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// controlsTimeout is how long controls hold without being set again, so that a game stuck in a
// scene load does not walk its player off a cliff. The aim, the weapon and the stance stay.
const controlsTimeout = time.Second

// Controls are what the player is doing now.
type Controls struct {
	// Right and Forward run from -1 to 1, relative to Yaw.
	Right, Forward float32
	Yaw, Pitch     geom.Angle
	// Buttons has the engine's and the game's. Those that the game does not declare are ignored, as are such Axes.
	Buttons sim.Buttons
	// Axes has the game's own, each from -1 to 1.
	Axes [decl.MaxAxes]float32
	// Slot is which of the loadout's weapons to hold.
	Slot int
}

// Input returns the controls as one tick's input, without its Seed and ViewTime.
func (c Controls) Input() sim.Input {
	in := sim.Input{Buttons: c.Buttons, Right: axis(c.Right), Forward: axis(c.Forward), Yaw: c.Yaw, Pitch: sim.ClampPitch(c.Pitch), Slot: uint8(c.Slot)}
	for i, value := range c.Axes {
		in.Axes[i] = axis(value)
	}
	return in
}

// A controlLatch turns controls, which are set once for each rendered frame, into one input for each tick.
type controlLatch struct {
	held Controls
	// pressed has the buttons that went down since the last tick, even if they are up again.
	pressed sim.Buttons
	// setAt is when the controls were last set, if they ever were.
	setAt  time.Duration
	wasSet bool
}

func (l *controlLatch) set(now time.Duration, c Controls) {
	l.pressed |= c.Buttons &^ l.held.Buttons
	l.held = c
	l.setAt = now
	l.wasSet = true
}

// take returns the next tick's input, without its Seed and ViewTime. oneShot has the game's one-shot buttons, which are
// not released at a time-out, as a key that is still held afterwards would be a second press.
func (l *controlLatch) take(now time.Duration, p *sim.Player, oneShot sim.Buttons) sim.Input {
	if !l.wasSet {
		return sim.Idle(p)
	}
	c := l.held
	c.Buttons |= l.pressed
	if c.Slot < 0 || c.Slot >= rules.MaxSlots {
		c.Slot = int(p.Slot)
	}
	if now-l.setAt > controlsTimeout {
		c = Controls{Yaw: c.Yaw, Pitch: c.Pitch, Buttons: l.held.Buttons & (sim.StanceButtons | oneShot&p.Down), Slot: c.Slot}
	}
	l.pressed = 0
	return c.Input()
}

// axis quantizes an axis.
func axis(value float32) int8 {
	if value != value { // NaN
		return 0
	}
	return int8(geom.Round(geom.Clamp(value, -1, 1) * sim.MaxAxis))
}
