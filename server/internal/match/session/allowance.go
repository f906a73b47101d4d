package session

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// MaxDownKbps is what one client is sent at most. The rest of the 190 kbps limit is left for the
	// transport's own resends, acks and pings.
	MaxDownKbps = 180
	// MinDownKbps is where a snapshot would be all headers.
	MinDownKbps = 40
	// The two rates over one interval.
	bytesPerSnapshot      = MaxDownKbps * 1000 / 8 * snapshot.Interval / sim.TickRate
	leastBytesPerSnapshot = bytesPerSnapshot * MinDownKbps / MaxDownKbps

	// reviewSnapshots is how often the link is judged: a quarter of a second.
	reviewSnapshots = 5
	reviewTime      = reviewSnapshots * snapshot.Interval * time.Second / sim.TickRate
	// queueLimit is the delay beyond the link's own that means a queue. The least delay of a review
	// is compared, so jitter does not count.
	queueLimit = 50 * time.Millisecond
	// lossLimit is the share of snapshots lost that means a link which drops rather than queues.
	// Below it, loss is taken for noise, which sending less would not cure.
	lossLimit = 0.25
	// A cut leaves cutPercent of what was being sent, and each calm review gives back growthBytes.
	cutPercent  = 75
	growthBytes = 16
	// baseReviews is how long the link's own delay is remembered.
	baseReviews = 40
)

// An allowance is how much a client may be sent for each snapshot. It backs off when the acks show
// that the link is full, and then feels its way up again. The zero value is the most.
type allowance struct {
	// cutBytes is how far below the most it is.
	cutBytes int
	// Since the last review.
	snapshots, usedBytes int
	least, lastLeast     time.Duration
	heard                bool

	ack       sim.Tick
	acked     bool
	loss      float32
	roundTrip time.Duration

	reviews int
	// bases are the least delays of this period of baseReviews and of the last.
	bases [2]time.Duration
	// A cut needs a round trip to show, so none comes before the review settledAt.
	settledAt int
	// idleCuts counts those in a row that left the delay at cutDelay. restoreBytes undoes them.
	idleCuts, restoreBytes int
	cutDelay               time.Duration
}

func (a *allowance) bytes() int { return bytesPerSnapshot - a.cutBytes }

// hear takes an ack, and how long ago its snapshot left.
func (a *allowance) hear(ack sim.Tick, delay time.Duration) {
	gap := ack.Since(a.ack)
	if !a.acked {
		a.bases = [2]time.Duration{delay, delay}
		a.roundTrip = delay
		gap = snapshot.Interval
	}
	if gap <= 0 {
		return
	}
	// A long gap is a stall, and says little of the link's capacity.
	const memory, longestRun = 40, 3
	for range min(gap/snapshot.Interval-1, longestRun) {
		a.loss += (1 - a.loss) / memory
	}
	a.loss -= a.loss / memory
	a.roundTrip += (delay - a.roundTrip) / memory
	if !a.heard || delay < a.least {
		a.least = delay
	}
	a.ack = ack
	a.acked = true
	a.heard = true
}

// refill returns the bytes for the next interval.
func (a *allowance) refill() int {
	a.snapshots++
	if a.snapshots == reviewSnapshots {
		if a.heard {
			a.review()
			a.lastLeast = a.least
		}
		a.snapshots = 0
		a.usedBytes = 0
		a.heard = false
	}
	return a.bytes()
}

func (a *allowance) review() {
	a.reviews++
	if a.reviews%baseReviews == 0 {
		a.bases = [2]time.Duration{math.MaxInt64, a.bases[0]}
	}
	a.bases[0] = min(a.bases[0], a.least)
	switch queued, lossy := a.least-min(a.bases[0], a.bases[1]) > queueLimit, a.loss > lossLimit; {
	case !queued && !lossy:
		a.cutBytes = max(a.cutBytes-growthBytes, 0)
		a.idleCuts = 0
	case a.reviews < a.settledAt:
	case !lossy && a.isNewRoute():
		a.cutBytes = a.restoreBytes
		a.idleCuts = 0
		a.bases = [2]time.Duration{a.least, a.least}
	default:
		sent := min(a.usedBytes/reviewSnapshots, a.bytes())
		// If the queue still grows fast after a cut, its growth tells how much of that got through.
		if growth := a.least - a.lastLeast; a.cutBytes > 0 && growth > queueLimit {
			sent = int(time.Duration(sent) * reviewTime / (reviewTime + growth))
		}
		a.cutBytes = bytesPerSnapshot - max(sent*cutPercent/100, leastBytesPerSnapshot)
		a.settledAt = a.reviews + 2 + int(a.least/reviewTime)
		a.loss = min(a.loss, lossLimit*0.8)
	}
}

// isNewRoute reports whether two cuts have left the delay as it was. A queue would have grown or shrunk.
func (a *allowance) isNewRoute() bool {
	if a.idleCuts == 0 || (a.least-a.cutDelay).Abs() > queueLimit/2 {
		a.idleCuts = 0
		a.cutDelay = a.least
		a.restoreBytes = a.cutBytes
	}
	a.idleCuts++
	return a.idleCuts > 2
}
