package roam

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// awayM is how far a walker must move to count as not stuck.
	awayM = 0.25
	// roomM is how far a walker must be able to move from where it is dropped. It is over twice awayM, so that a
	// walker in the middle of a sealed space can still move awayM.
	roomM = 0.75
	// trialTicks is long enough for several jumps.
	trialTicks = 2 * sim.TickRate
	// headings is how many directions a walker that may be stuck tries.
	headings = 32
	// sinkingM is the least descent within trialTicks that counts as falling.
	sinkingM = 0.05
)

// A stuckDetector decides when to run the slow test for being stuck: when a walker has stayed in one spot, or in
// the air, for a while. Most such walkers are only pushing against a wall.
type stuckDetector struct {
	anchor               geom.Vec3
	stillTicks, airTicks int
}

func newStuckDetector(p *sim.Player) stuckDetector { return stuckDetector{anchor: p.Feet} }

func (w *stuckDetector) mayBeStuck(p *sim.Player) bool {
	w.stillTicks++
	w.airTicks++
	if gotAway(w.anchor, p, awayM) {
		w.anchor = p.Feet
		w.stillTicks = 0
	}
	if supported(p) {
		w.airTicks = 0
	}
	if max(w.stillTicks, w.airTicks) < trialTicks {
		return false
	}
	*w = newStuckDetector(p)
	return true
}

func supported(p *sim.Player) bool { return p.Grounded || game.Ladder.Of(p).Climbing() }

// gotAway does not count a jump on the spot.
func gotAway(from geom.Vec3, p *sim.Player, distanceM float32) bool {
	offset := p.Feet.Sub(from)
	return offset.Flat().Length() > distanceM || supported(p) && offset.Y > distanceM
}

// checkStuck simulates copies of the player, and so does not change the walk.
func (w *walker) checkStuck() Fault {
	switch {
	case w.hangs():
		return Hanging
	case !w.canGo(awayM):
		return Wedged
	}
	return ""
}

// hangs reports whether the player stays in the air with no input, after any jump has had time to end.
func (w *walker) hangs() bool {
	p, halfway := w.player, float32(0)
	for tick := range 2 * trialTicks {
		if supported(&p) {
			return false
		}
		if tick == trialTicks {
			halfway = p.Feet.Y
		}
		w.move(w.world, &p, sim.Input{Yaw: p.Yaw})
	}
	return p.Feet.Y > halfway-sinkingM
}

func (w *walker) canGo(distanceM float32) bool {
	for _, buttons := range []sim.Buttons{0, sim.Jump | sim.Sprint, sim.Crouch, sim.Prone} {
		for n := range headings {
			// An odd stride visits every heading, and far-apart ones first.
			const stride = 13
			p := w.player
			yaw := geom.Angle(n * stride % headings << 16 / headings)
			for tick := range trialTicks {
				in := sim.Input{Forward: sim.MaxAxis, Yaw: yaw, Buttons: buttons}
				if tick%2 == 0 { // a jump needs a new press
					in.Buttons &^= sim.Jump
				}
				w.move(w.world, &p, in)
				if gotAway(w.player.Feet, &p, distanceM) {
					return true
				}
			}
		}
	}
	return false
}
