package client

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// clockWindow is how many samples a clock keeps. Two seconds of snapshots are enough to have seen the link's jitter.
	clockWindow = 40
	// A clock runs at most one part in maxSlew faster or slower than real time. A player would notice more.
	maxSlew = 25
	// If shiftSamples samples in a row are shiftSize later than the rest, the cause is not jitter but a stalled server
	// or a new route. The older samples are then dropped.
	shiftSamples = 3
	shiftSize    = 60 * time.Millisecond
	// lastingSamples is how many samples in a row show a lasting change. They span more than a latency spike of 100 ms.
	lastingSamples = 5
	// maxSlewError is the error beyond which a clock that runs ahead stops and waits, as slowing down would take many
	// seconds.
	maxSlewError = 120 * time.Millisecond
)

// A tickClock maps the server's ticks to local times. Each sample is a time for one tick, and the clock follows the
// earliest of the recent ones. The client has two: one for when to send inputs, and one for when snapshots arrive.
type tickClock struct {
	// tick falls at origin + sim.Duration(count). Unlike a tick, count does not wrap.
	tick   sim.Tick
	count  int64
	origin time.Duration

	// samples are the origins that the observations imply, newest last. target is the one to follow.
	samples   []time.Duration
	target    time.Duration
	steeredAt time.Duration
}

// start sets the clock so that a tick is at a given time.
func (c *tickClock) start(now time.Duration, tick sim.Tick, at time.Duration) {
	*c = tickClock{tick: tick, origin: at, steeredAt: now, samples: make([]time.Duration, 0, clockWindow)}
}

// at returns the local time of a tick.
func (c *tickClock) at(tick sim.Tick) time.Duration {
	return c.origin + sim.Duration(c.count+int64(tick.Since(c.tick)))
}

// ticksSince returns how many ticks have passed since the time of a given tick.
func (c *tickClock) ticksSince(tick sim.Tick, now time.Duration) float64 {
	return (now - c.at(tick)).Seconds() * sim.TickRate
}

// observe adds a sample of the time for a tick.
func (c *tickClock) observe(tick sim.Tick, at time.Duration) {
	c.count += int64(tick.Since(c.tick))
	c.tick = tick
	if len(c.samples) == clockWindow {
		c.keepNewest(clockWindow - 1)
	}
	c.samples = append(c.samples, at-sim.Duration(c.count))
	if n := len(c.samples); n > shiftSamples {
		if recent, _ := twoLeast(c.samples[n-shiftSamples:]); recent > c.target+shiftSize {
			c.keepNewest(shiftSamples)
		}
	}
	// The second earliest is followed, so that one outlier moves nothing.
	least, second := twoLeast(c.samples)
	c.target = second
	if len(c.samples) <= shiftSamples {
		c.target = least
	}
}

// newestSample must follow an observe.
func (c *tickClock) newestSample() time.Duration { return c.samples[len(c.samples)-1] }

func (c *tickClock) keepNewest(count int) {
	c.samples = append(c.samples[:0], c.samples[len(c.samples)-count:]...)
}

func twoLeast(samples []time.Duration) (least, second time.Duration) {
	least, second = math.MaxInt64, math.MaxInt64
	for _, sample := range samples {
		least, second = min(least, sample), min(second, max(least, sample))
	}
	return least, second
}

// steer moves the clock towards running lead ahead of its samples, as a rule by slewing. It jumps back if it is far
// ahead. It jumps forward, and reports that, if it has been over maxBehind behind for lastingSamples.
func (c *tickClock) steer(now, lead, maxBehind time.Duration) (jumped bool) {
	slew := (now - c.steeredAt) / maxSlew
	c.steeredAt = now
	n := len(c.samples)
	if n == 0 {
		return false
	}
	if change := slices.Max(c.samples[max(n-lastingSamples, 0):]) - lead - c.origin; change < -maxBehind {
		c.origin += change
		return true
	}
	change := c.target - lead - c.origin
	if change <= maxSlewError {
		change = min(max(change, -slew), slew)
	}
	c.origin += change
	return false
}

const (
	// lossMemory is how long after a lost snapshot the link counts as lossy.
	lossMemory = 10 * time.Second
	// startMargin is added for startTime, as the link's jitter is not known yet, nor whether it can carry the inputs.
	startMargin = 2 * time.Second / sim.TickRate
	startTime   = 800 * time.Millisecond
	// The margin also covers the worst recent delay in running a tick, which decays by 1 ms every latenessDecay ms. A
	// delay over maxLateness is a stall, which the margin does not try to cover.
	latenessDecay = 2000
	maxLateness   = 60 * time.Millisecond
)

// An inputClock says when to predict each tick, so that its input reaches the server a safe margin before it is needed.
type inputClock struct {
	ticks tickClock
	rate  sendRate
	// mustCatchUp is set when the rate is lowered. Slewing would reach the larger margin too late for the queue.
	// deadlines is then the estimate of when inputs must leave.
	mustCatchUp            bool
	deadlines              tickClock
	caughtUpAt             time.Duration
	startUntil, lossyUntil time.Duration
	// peakLateness is the worst recent lateness, as it was at peakAt.
	peakLateness, peakAt time.Duration
}

// restart guesses when ticks are due, from the tick of a snapshot that has just come.
func (c *inputClock) restart(now time.Duration, tick sim.Tick, rtt time.Duration) {
	c.ticks.start(now, tick, now-rtt-c.rate.margin(now, 1)-startMargin)
	c.startUntil = now + startTime
	c.rate.queue = uplinkQueue{}
	c.mustCatchUp = false
}

// observeArrival takes the server's report on an input that left at sentAt. The clock follows the time by which it had
// to leave. That does not depend on when it did leave, so the clock cannot oscillate.
func (c *inputClock) observeArrival(now, sentAt time.Duration, arrival wire.Arrival) {
	c.ticks.observe(arrival.Tick, sentAt+arrival.Early)
	// The longer an input's way takes, the earlier its deadline is.
	if unseen, lowered := c.rate.observe(now, sentAt, -c.ticks.newestSample()); lowered {
		c.mustCatchUp = true
		c.deadlines = c.ticks
		c.deadlines.origin = c.ticks.newestSample() - unseen
	}
}

// isTooLate reports whether a tick that a catch-up has made due can no longer reach the server in time.
func (c *inputClock) isTooLate(now time.Duration, tick sim.Tick) bool {
	return c.caughtUpAt > 0 && now == c.caughtUpAt && c.deadlines.at(tick) < now
}

// observeLoss records that a snapshot was lost.
func (c *inputClock) observeLoss(now time.Duration) { c.lossyUntil = now + lossMemory }

// observeLateness records how late a due tick is being run.
func (c *inputClock) observeLateness(now time.Duration, tick sim.Tick) {
	if late := now - c.ticks.at(tick); late > c.lateness(now) && late <= maxLateness {
		c.peakLateness = late
		c.peakAt = now
	}
}

func (c *inputClock) lateness(now time.Duration) time.Duration {
	return max(c.peakLateness-(now-c.peakAt)/latenessDecay, 0)
}

// steer adjusts the clock, and reports whether it jumped forward. It does once the whole margin is used up, as the
// server drops every input that comes late.
func (c *inputClock) steer(now time.Duration) (jumped bool) {
	lostPackets := 1
	if now < c.lossyUntil {
		lostPackets = 2
	}
	margin := c.rate.margin(now, lostPackets) + c.lateness(now)
	lead := margin
	if now < c.startUntil {
		lead += startMargin
	}
	jumped = c.ticks.steer(now, lead, lead)
	if c.mustCatchUp {
		c.mustCatchUp = false
		c.ticks.origin = min(c.ticks.origin, c.deadlines.origin-margin)
		c.caughtUpAt = now
		return true
	}
	return jumped
}
