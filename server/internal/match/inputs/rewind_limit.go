package inputs

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// viewSlackTicks is how much older than a client's newest snapshot its view time may be: the
	// interpolation delay, a slow frame, and a few lost snapshots.
	viewSlackTicks = 21
	// impossibleViewTicks is older than any real client's view time on a steady link, however slow its frames.
	impossibleViewTicks = 27
	// A link is steady once no ack has skipped more than one snapshot for steadyTicks. Before that, a real
	// client's inputs may name the view time that it had during an outage.
	steadyTicks = sim.TickRate
	// predictedViewAge is the age of the view time of a client that predicts the others, which needs no snapshot.
	predictedViewAge = 2
)

// A rewindLimit bounds the view times that one client's inputs may claim, and so how far lag compensation rewinds
// for it. With a free choice within sim.MaxRewind, a cheat could shoot at wherever someone has lately been.
type rewindLimit struct {
	// ack is the newest snapshot that the client has acked. It never goes back, or a cheat would send an old one with
	// each shot. Before the first ack, it is the tick at which the player entered.
	ack   sim.Tick
	acked bool
	// gapAt is the last ack that came after a gap.
	gapAt sim.Tick
	// newestAge is the most that the client's newest snapshot can be older than an input, in ticks. It comes from
	// the transport's own RTT, so holding acks back does not raise it.
	newestAge int
}

// observeAck takes the ack of a message of inputs.
func (r *rewindLimit) observeAck(ack sim.Tick) {
	gap := ack.Since(r.ack)
	if r.acked && gap <= 0 {
		return
	}
	if gap > 2*snapshot.Interval {
		r.gapAt = ack
	} else if !r.acked || ack.Since(r.gapAt) > steadyTicks {
		r.gapAt = ack.Add(-steadyTicks)
	}
	r.ack = ack
	r.acked = true
}

// observeRTT takes the RTT, and how many ticks early a message came.
func (r *rewindLimit) observeRTT(rtt time.Duration, aheadTicks int) {
	r.newestAge = aheadTicks + int(rtt*sim.TickRate/time.Second) + snapshot.Interval
}

// clamp returns the nearest view time that the input of a tick may claim, and whether a real client could have claimed
// this one.
func (r *rewindLimit) clamp(claimed sim.ViewTime, tick sim.Tick) (_ sim.ViewTime, possible bool) {
	view := claimed.Clamped()
	possible = view == claimed
	age := int(view.Age)
	blended := int(view.Share() * float32(view.Span))
	newestAge := r.newestAge
	if r.acked {
		ackAge := min(max(tick.Since(r.ack), 0), sim.MaxRewind)
		newestAge = min(newestAge, ackAge)
		// An old view time is plausible with a claimed target: a player who did not fit in recent snapshots is drawn
		// from older ones.
		if r.ack.Since(r.gapAt) >= steadyTicks && view.ClaimedTarget == 0 && age-blended > ackAge+impossibleViewTicks {
			possible = false
		}
		// A client cannot have seen a snapshot that it has not acked. Otherwise it could claim a slow link or a fast one at
		// will.
		if age > predictedViewAge && age < ackAge {
			age, possible = ackAge, false
		}
	}
	view.Age = uint8(min(age, newestAge+viewSlackTicks+blended))
	return view.Clamped(), possible
}
