package client

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/sim"
)

const (
	// clockWindow is two seconds of snapshots: long enough to have seen the link's jitter.
	clockWindow = 40
	// stretch is the most that time is sped up or slowed, as one part in this many. A player
	// would notice more.
	stretch = 25
	// A shift is this many samples in a row that are far later than the rest: not jitter but a
	// stalled server or a new route, after which the older samples only mislead.
	shiftSamples = 3
	shiftSize    = 60 * time.Millisecond
	// lastingSamples in a row are more than a spike of a tenth of a second gives.
	lastingSamples = 5
	// jumpLater is the error beyond which a clock that runs ahead stops and waits, as stretching
	// would take many seconds.
	jumpLater = 120 * time.Millisecond
)

// A clock maps the server's ticks to local times. Its samples say when something happened, or
// had to, for some tick, and it follows the earliest of the recent ones.
type clock struct {
	// The tick numbered count is tick, and falls at origin + sim.Duration(count). Counting keeps
	// the mapping exact when ticks wrap.
	tick   sim.Tick
	count  int64
	origin time.Duration

	// samples are the origins that each observation implies, newest last.
	samples   []time.Duration
	floor     time.Duration
	steeredAt time.Duration
}

// start makes a tick fall at a given time.
func (c *clock) start(now time.Duration, tick sim.Tick, at time.Duration) {
	*c = clock{tick: tick, origin: at, steeredAt: now, samples: make([]time.Duration, 0, clockWindow)}
}

// at returns when a tick falls.
func (c *clock) at(tick sim.Tick) time.Duration {
	return c.origin + sim.Duration(c.count+int64(tick.Since(c.tick)))
}

// ticksSince returns how many ticks after a given one a time is.
func (c *clock) ticksSince(tick sim.Tick, now time.Duration) float64 {
	return (now - c.at(tick)).Seconds() * sim.TickRate
}

// observe adds a sample: the tick could fall at the given time.
func (c *clock) observe(tick sim.Tick, at time.Duration) {
	c.tick, c.count = tick, c.count+int64(tick.Since(c.tick))
	if len(c.samples) == clockWindow {
		c.keep(clockWindow - 1)
	}
	c.samples = append(c.samples, at-sim.Duration(c.count))
	if n := len(c.samples); n > shiftSamples {
		if recent, _ := twoLeast(c.samples[n-shiftSamples:]); recent > c.floor+shiftSize {
			c.keep(shiftSamples)
		}
	}
	// One stray sample is not worth moving for.
	least, second := twoLeast(c.samples)
	c.floor = second
	if len(c.samples) <= shiftSamples {
		c.floor = least
	}
}

func (c *clock) keep(newest int) {
	c.samples = append(c.samples[:0], c.samples[len(c.samples)-newest:]...)
}

func twoLeast(samples []time.Duration) (least, second time.Duration) {
	least, second = math.MaxInt64, math.MaxInt64
	for _, sample := range samples {
		least, second = min(least, sample), min(second, max(least, sample))
	}
	return least, second
}

// steer moves the clock towards running lead ahead of its samples, and reports whether it jumped
// ahead. It stretches time, unless it is far ahead, or has been behind by over jumpEarlier for long
// enough that this is no passing spike.
func (c *clock) steer(now, lead, jumpEarlier time.Duration) (jumped bool) {
	most := (now - c.steeredAt) / stretch
	c.steeredAt = now
	n := len(c.samples)
	if n == 0 {
		return false
	}
	if change := slices.Max(c.samples[max(n-lastingSamples, 0):]) - lead - c.origin; change < -jumpEarlier {
		c.origin += change
		return true
	}
	change := c.floor - lead - c.origin
	if change <= jumpLater {
		change = min(max(change, -most), most)
	}
	c.origin += change
	return false
}
