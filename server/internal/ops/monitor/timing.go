package monitor

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/sim"
)

// tickBounds are the upper ends of the buckets of a tick's time: four to a doubling where ticks should be,
// so that quantiles come out within a few percent. One is the tick's own length.
var tickBounds = [...]time.Duration{
	125 * us, 250 * us, 300 * us, 350 * us, 420 * us, 500 * us, 600 * us, 700 * us, 840 * us, 1000 * us, 1200 * us, 1400 * us, 1700 * us,
	2000 * us, 2400 * us, 2800 * us, 3400 * us, 4000 * us, 4800 * us, 5600 * us, 6800 * us, 8000 * us, 10_000 * us, 12_000 * us, 14_000 * us,
	sim.Duration(1), 25_000 * us, 50_000 * us, 100_000 * us, time.Second,
}

const us = time.Microsecond

// A Timing sums up the time that ticks take, by stage. It is for one goroutine at a time, reads no clock, and
// allocates only the first time that it sees a stage.
type Timing struct {
	// Overruns counts the ticks that took longer than a tick lasts, and Dropped those skipped after a stall.
	Ticks, Overruns, Dropped uint64
	Total, Longest           time.Duration

	buckets       [len(tickBounds)]uint64
	stages        []stage
	began, lapped time.Duration
}

type stage struct {
	name  string
	total time.Duration
}

// Begin starts a tick.
func (t *Timing) Begin(now time.Duration) {
	t.began = now
	t.lapped = now
}

// Lap adds the time since Begin, or since the last Lap, to a stage.
func (t *Timing) Lap(name string, now time.Duration) {
	i := slices.IndexFunc(t.stages, func(s stage) bool { return s.name == name })
	if i < 0 {
		i = len(t.stages)
		t.stages = append(t.stages, stage{name: name})
	}
	t.stages[i].total += now - t.lapped
	t.lapped = now
}

// End counts the tick, as lasting from Begin to the last Lap.
func (t *Timing) End() {
	took := t.lapped - t.began
	t.Ticks++
	t.Total += took
	t.Longest = max(t.Longest, took)
	if took > sim.Duration(1) {
		t.Overruns++
	}
	if i, _ := slices.BinarySearch(tickBounds[:], took); i < len(t.buckets) {
		t.buckets[i]++
	}
}

// Clone returns a copy that later ticks leave alone.
func (t *Timing) Clone() Timing {
	clone := *t
	clone.stages = slices.Clone(t.stages)
	return clone
}
