package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// interpolationDelay is how far behind the newest snapshot remote players are drawn: two intervals, so
	// that one lost snapshot leaves no gap.
	interpolationDelay = 100 * time.Millisecond
	// maxViewLag is how many ticks behind the newest snapshot they are drawn at most. The limit is needed because the
	// backlog after a stall skews the clock, and the server does not rewind much further.
	maxViewLag = 15
)

// A snapshotBlend is a moment, named by the tick of the older of two snapshots and their blend.
type snapshotBlend struct {
	older sim.Tick
	blend sim.ViewTime
}

// An interpolationClock says which moment between the snapshots to draw.
type interpolationClock struct {
	// arrivals says when each tick's snapshot arrives, at the earliest.
	arrivals tickClock
	// The moment is elapsed ticks after the snapshot of tick older, which had this index among the snapshots.
	older   sim.Tick
	index   int
	elapsed float64
}

func (c *interpolationClock) start(now time.Duration, first sim.Tick) {
	c.arrivals.start(now, first, now)
	c.arrivals.observe(first, now)
	c.older = first
}

// advance moves the moment on, and returns it. It never goes back, and stays from maxViewLag before the newest snapshot
// to sim.MaxExtrapolation past it.
func (c *interpolationClock) advance(now time.Duration, snapshots []*snapshot.Snapshot) snapshotBlend {
	c.arrivals.steer(now, 0, maxSlewError)
	last := len(snapshots) - 1
	elapsed := max(c.arrivals.ticksSince(c.older, now-interpolationDelay), c.elapsed)
	newest := snapshots[last].Tick.Since(c.older)
	elapsed = min(max(elapsed, float64(newest-maxViewLag)), float64(newest+sim.MaxExtrapolation))
	c.index = 0
	for c.index+1 < last && float64(snapshots[c.index+1].Tick.Since(c.older)) <= elapsed {
		c.index++
	}
	older := snapshots[c.index].Tick
	c.elapsed = max(elapsed-float64(older.Since(c.older)), 0)
	c.older = older
	if c.index == last {
		return snapshotBlend{older: older}
	}
	span := snapshots[c.index+1].Tick.Since(older)
	return snapshotBlend{older, sim.ViewTime{Span: uint8(min(span, sim.MaxViewSpan)), Blend: uint16(sim.FullBlend * c.elapsed / float64(span))}}
}
