package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Angles here are in the units of geom.Angle, of which a degree has 182.
const (
	// aimFollowRate is the fraction of its error that the aim corrects in a tick, and aimLagS the delay that this
	// amounts to.
	aimFollowRate = 0.2
	aimLagS       = (1 - aimFollowRate) / aimFollowRate / sim.TickRate
	// maxTurnPerTick is 540° a second.
	maxTurnPerTick = 1640
	// aimJitter is the most that the aim's random drift changes in a tick. The drift wanders about half a degree.
	aimJitter = 40
	// maxFiringError is the aim error within which a bot starts to fire.
	maxFiringError = 550
)

type aimState struct {
	yaw, pitch           geom.Angle
	driftYaw, driftPitch float32
}

// turn moves the aim one tick towards a yaw and a pitch, and returns how far off it was.
func (b *Bot) turn(yaw, pitch geom.Angle) (aimError int32) {
	h := &b.aiming
	offYaw := (yaw - h.yaw).Signed()
	offPitch := (pitch - h.pitch).Signed()
	h.yaw += b.turnStep(offYaw, &h.driftYaw)
	h.pitch = sim.ClampPitch(h.pitch + b.turnStep(offPitch, &h.driftPitch))
	return max(offYaw, -offYaw, offPitch, -offPitch)
}

// turnStep returns one tick's turn on one axis. It is never zero, as a person's hand on a mouse is never still.
func (b *Bot) turnStep(off int32, drift *float32) geom.Angle {
	*drift = float32(*drift*0.96) + b.random.Between(-aimJitter, aimJitter)
	step := geom.Round(geom.Clamp((float32(off)+*drift)*aimFollowRate, -maxTurnPerTick, maxTurnPerTick))
	if step == 0 {
		step = int32(2*b.random.Below(2) - 1)
	}
	return geom.Angle(step)
}

// aim is turn with compensation for recoil, which lags as the rest of the aim does.
func (b *Bot) aim(view *client.View, yaw, pitch geom.Angle) (aimError int32) {
	return b.turn(yaw-view.Local.RecoilYaw, pitch-view.Local.RecoilPitch)
}
