package tickbench

import (
	"hash/crc64"
	"runtime"
	"testing"

	"github.com/salient-net/salient/core/sim"
)

func mallocs() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.Mallocs
}

// The limits are about a tenth above what a fight takes. When one is passed, run the benchmarks.
func TestAFightOnTheValleyStaysWithinItsCounts(t *testing.T) {
	const ticks = 10 * sim.TickRate
	f := fight{Map: "valley", Players: sim.DefaultPlayers}
	recorded := traceOf(t, f, warmTicks+ticks)
	b := newHarness(t, f, 1)
	var enemies, friends visibility
	count := countVisible(t, b, 5, &enemies, &friends)
	for _, inputs := range recorded.Inputs[:warmTicks] {
		b.prepare(inputs)
		b.tick()
		count()
	}
	t.Logf("enemies %+v, teammates %+v", enemies, friends)
	if enemies.visible < 30_000 || enemies.share() > 0.01 || friends.share() > 0.015 {
		t.Error("too many came into sight before they were known")
	}

	b.onSnapshot = nil
	before := b.session.Counters()
	sentBytes := b.sentBytes
	allocating := 0
	for _, inputs := range recorded.Inputs[warmTicks:] {
		b.prepare(inputs)
		had := mallocs()
		b.tick()
		if mallocs() != had {
			allocating++
		}
	}
	recorded.verify(t, b)
	after := b.session.Counters()
	for what, c := range map[string]struct{ count, limit int }{
		"lines of sight a tick": {int(after.SightLines-before.SightLines) / ticks, 1370},
		"deltas a tick":         {int(after.Deltas-before.Deltas) / ticks, 290},
		"bytes a tick":          {(b.sentBytes - sentBytes) / ticks, 12_600},
		// The scores go out every few seconds, and each frame of the history grows when a fight sets a new record.
		"ticks in a hundred that allocate": {100 * allocating / ticks, 8},
	} {
		t.Logf("%d %s", c.count, what)
		if c.count > c.limit || c.count == 0 && c.limit > 100 {
			t.Errorf("the limit is %d", c.limit)
		}
	}
}

func TestTheLargestMatchSendsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	const ticks = 2 * sim.TickRate / 3
	f := fight{Map: "courtyard", Players: sim.MaxPlayers, Entities: 500}
	recorded := traceOf(t, f, ticks)
	table := crc64.MakeTable(crc64.ECMA)
	var sums [2]uint64
	for i, workers := range []int{1, 3} {
		b := newHarness(t, f, workers)
		b.onSnapshot = func(_ int, message []byte) { sums[i] = crc64.Update(sums[i], table, message) }
		for _, inputs := range recorded.Inputs {
			b.prepare(inputs)
			b.tick()
		}
		recorded.verify(t, b)
	}
	if sums[0] != sums[1] || sums[0] == 0 {
		t.Errorf("the snapshots sum to %x and to %x", sums[0], sums[1])
	}
}
