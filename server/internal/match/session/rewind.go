package session

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// viewSlackTicks is how much older than a client's newest snapshot the moment that it draws may
	// be: the interpolation delay, a slow frame, and a few lost snapshots.
	viewSlackTicks = 21
	// impossibleViewTicks is older than any real client's view on a steady link, however slow its frames.
	impossibleViewTicks = 27
	// A link is steady once no ack has skipped more than one snapshot for steadyTicks. Before that, a real
	// client's inputs may name the view that it had during an outage.
	steadyTicks = sim.TickRate
	// predictedViewAge is the age of the view of a client that predicts the others, which needs no snapshot.
	predictedViewAge = 2
)

// A rewindLimit bounds which moment one client's inputs may say that it saw. With a free choice within the
// window of lag compensation, a cheat could shoot at wherever someone has lately been.
type rewindLimit struct {
	// ack is the newest that the client has claimed. It never goes back, or a cheat would send an old one with each shot.
	// Until it has claimed any, it is the tick at which the player entered.
	ack   sim.Tick
	acked bool
	// gapAt is the last ack that came after a gap.
	gapAt sim.Tick
	// newestAge is the most that the newest snapshot can be older than an input, in ticks. It comes from
	// the transport's own round trip, so holding acks back does not raise it.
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

// observeTrip takes the round trip, and how many ticks early the message came.
func (r *rewindLimit) observeTrip(roundTrip time.Duration, aheadTicks int) {
	r.newestAge = aheadTicks + int(roundTrip*sim.TickRate/time.Second) + snapshot.Interval
}

// clamp returns the nearest view that the input of a tick may name, and whether a real client could have named this one.
func (r *rewindLimit) clamp(claimed sim.ViewTime, tick sim.Tick) (_ sim.ViewTime, possible bool) {
	view := claimed.Clamped()
	possible = view == claimed
	age := int(view.Age)
	blended := int(view.Share() * float32(view.Span))
	newestAge := r.newestAge
	if r.acked {
		ackAge := min(max(tick.Since(r.ack), 0), sim.MaxRewind)
		newestAge = min(newestAge, ackAge)
		// A player whom crowded snapshots left out is drawn from older ones, so a shot at one proves nothing.
		if r.ack.Since(r.gapAt) >= steadyTicks && view.ClaimedTarget == 0 && age-blended > ackAge+impossibleViewTicks {
			possible = false
		}
		// To see a snapshot and not ack it would be to have a slow link and a fast one at will.
		if age > predictedViewAge && age < ackAge {
			age, possible = ackAge, false
		}
	}
	view.Age = uint8(min(age, newestAge+viewSlackTicks+blended))
	return view.Clamped(), possible
}
