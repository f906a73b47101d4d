package budget

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// The link is reviewed every reviewIntervals snapshot intervals: a quarter of a second.
	reviewIntervals = 5
	reviewTime      = reviewIntervals * snapshot.Interval * time.Second / sim.TickRate
	// queueLimit is how far the RTT may rise above the base RTT before packets are taken to be queueing.
	// The lowest RTT of a review is compared, so jitter does not count.
	queueLimit = 50 * time.Millisecond
	// lossLimit is the share of snapshots lost that means a full link which drops rather than queues.
	// Below it, loss is taken for noise, which sending less would not cure.
	lossLimit = 0.25
	// A rate cut leaves cutPercent of what was being sent. Each review that finds no congestion adds growthBytes back.
	cutPercent  = 75
	growthBytes = 16
	// baseReviews is the least number of reviews for which the base RTT is remembered.
	baseReviews = 40
)

// congestionControl sets how many bytes a client may be sent in each snapshot interval. It cuts the rate when
// the acks show queueing or heavy loss, and raises it slowly otherwise. The zero value allows the most.
type congestionControl struct {
	// cutBytes is how far the rate is below MaxIntervalBytes.
	cutBytes int

	// These are counted since the last review. minRTT is valid if sampled is set.
	intervals, sentBytes, resentBytes int
	minRTT                            time.Duration
	sampled                           bool
	// previousMinRTT is the minRTT of the last review.
	previousMinRTT time.Duration

	ack         sim.Tick
	acked       bool
	loss        float32
	smoothedRTT time.Duration

	// resentShare is the smoothed share of the bytes sent that were resends.
	resentShare float32

	reviews int
	// baseRTTs are the lowest RTTs of this period of baseReviews and of the last. The lower is the
	// base RTT: that of the link with no queue.
	baseRTTs [2]time.Duration
	// nextCutAt is the first review that may cut again, as the effect of a cut takes a round trip to show.
	nextCutAt int
	// futileCuts counts the cuts in a row that left the RTT at futileRTT. restoreBytes is cutBytes before them.
	futileCuts, restoreBytes int
	futileRTT                time.Duration
}

func (c *congestionControl) intervalBytes() int { return MaxIntervalBytes - c.cutBytes }

func (c *congestionControl) observeAck(ack sim.Tick, rtt time.Duration) {
	gap := ack.Since(c.ack)
	if !c.acked {
		c.baseRTTs = [2]time.Duration{rtt, rtt}
		c.smoothedRTT = rtt
		gap = snapshot.Interval
	}
	if gap <= 0 {
		return
	}
	// A gap counts as maxLostInARow snapshots at most. A longer one is a stall, and says little of the link's capacity.
	const smoothing, maxLostInARow = 40, 3
	for range min(gap/snapshot.Interval-1, maxLostInARow) {
		c.loss += (1 - c.loss) / smoothing
	}
	c.loss -= c.loss / smoothing
	c.smoothedRTT += (rtt - c.smoothedRTT) / smoothing
	if !c.sampled || rtt < c.minRTT {
		c.minRTT = rtt
	}
	c.ack = ack
	c.acked = true
	c.sampled = true
}

// endInterval counts one snapshot interval, and reviews the link if that is due.
func (c *congestionControl) endInterval() {
	c.intervals++
	if c.intervals < reviewIntervals {
		return
	}
	if c.sampled {
		c.review()
		c.previousMinRTT = c.minRTT
	}
	c.intervals = 0
	c.sentBytes = 0
	c.resentBytes = 0
	c.sampled = false
}

func (c *congestionControl) review() {
	c.reviews++
	if c.reviews%baseReviews == 0 {
		c.baseRTTs = [2]time.Duration{math.MaxInt64, c.baseRTTs[0]}
	}
	c.baseRTTs[0] = min(c.baseRTTs[0], c.minRTT)
	queueing := c.minRTT-min(c.baseRTTs[0], c.baseRTTs[1]) > queueLimit
	// A short queue drops the end of each burst, which is a download and not the snapshot.
	const smoothing = 8
	c.resentShare += (float32(c.resentBytes)/float32(max(c.sentBytes, 1)) - c.resentShare) / smoothing
	lossy := max(c.loss, c.resentShare) > lossLimit
	switch {
	case !queueing && !lossy:
		c.cutBytes = max(c.cutBytes-growthBytes, 0)
		c.futileCuts = 0
	case c.reviews < c.nextCutAt:
	case !lossy && c.detectNewRoute():
		c.cutBytes = c.restoreBytes
		c.futileCuts = 0
		c.baseRTTs = [2]time.Duration{c.minRTT, c.minRTT}
	default:
		c.cut()
	}
}

func (c *congestionControl) cut() {
	delivered := min(c.sentBytes/reviewIntervals, c.intervalBytes())
	// If the queue still grows fast after a cut, its growth tells how much of what was sent got through.
	if growth := c.minRTT - c.previousMinRTT; c.cutBytes > 0 && growth > queueLimit {
		delivered = int(time.Duration(delivered) * reviewTime / (reviewTime + growth))
	}
	c.cutBytes = MaxIntervalBytes - max(delivered*cutPercent/100, MinIntervalBytes)
	c.nextCutAt = c.reviews + 2 + int(c.minRTT/reviewTime)
	c.loss = min(c.loss, lossLimit*0.8)
	c.resentShare = min(c.resentShare, lossLimit*0.8)
}

// detectNewRoute counts a cut that is due, and reports whether the two before it left the RTT as it was. A queue
// would have grown or shrunk, so the route has become longer.
func (c *congestionControl) detectNewRoute() bool {
	if c.futileCuts == 0 || (c.minRTT-c.futileRTT).Abs() > queueLimit/2 {
		c.futileCuts = 0
		c.futileRTT = c.minRTT
		c.restoreBytes = c.cutBytes
	}
	c.futileCuts++
	return c.futileCuts > 2
}
