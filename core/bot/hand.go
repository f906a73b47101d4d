package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Angles here are in the units of geom.Angle, of which a degree has 182.
const (
	// follow is the part of the way to its mark that the aim covers in a tick, and handLagS the
	// delay that this amounts to.
	follow   = 0.2
	handLagS = (1 - follow) / follow / sim.TickRate
	// fastestTurn is 540° a second.
	fastestTurn = 1640
	// tremor is the most that the hand's drift changes in a tick; it wanders about half a degree.
	tremor = 40
	// onTarget is the error within which a person starts to fire.
	onTarget = 550
)

type hand struct {
	yaw, pitch           geom.Angle
	driftYaw, driftPitch float32
}

// turn moves the aim towards a mark, and returns how far off it was.
func (b *Bot) turn(yaw, pitch geom.Angle) (aimError int32) {
	h := &b.hand
	offYaw := (yaw - h.yaw).Signed()
	offPitch := (pitch - h.pitch).Signed()
	h.yaw += b.nudge(offYaw, &h.driftYaw)
	h.pitch = sim.ClampPitch(h.pitch + b.nudge(offPitch, &h.driftPitch))
	return max(offYaw, -offYaw, offPitch, -offPitch)
}

// nudge returns one tick's turn on one axis. It is never zero: a hand on a mouse is never still.
func (b *Bot) nudge(off int32, drift *float32) geom.Angle {
	*drift = float32(*drift*0.96) + b.random.Between(-tremor, tremor)
	step := geom.Round(geom.Clamp((float32(off)+*drift)*follow, -fastestTurn, fastestTurn))
	if step == 0 {
		step = int32(2*b.random.Below(2) - 1)
	}
	return geom.Angle(step)
}

// aim is turn for a weapon: the hand pulls against the recoil, as late as it follows anything else.
func (b *Bot) aim(view *client.View, yaw, pitch geom.Angle) (aimError int32) {
	return b.turn(yaw-view.Local.RecoilYaw, pitch-view.Local.RecoilPitch)
}
