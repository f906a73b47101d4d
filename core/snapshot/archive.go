package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// An Archive is the work that every client's Encoder shares: recent frames quantized once, and
// each entity's delta written once for each baseline in use. The zero value is ready.
type Archive struct {
	frame  *sim.Frame
	states [sim.HistoryFrames][]state
	newest int

	// deltas is indexed by age, then slot; used lists the ages that hold any.
	deltas [MaxAge + 1][]delta
	used   []int
	arena  bitio.Writer
}

// A delta is a run of bits in the arena, starting at a whole byte.
type delta struct {
	written  bool
	at, bits int32
}

// Add takes the frame that snapshots are now made of. Every frame must be added, in order, and
// stay unchanged until the next.
func (a *Archive) Add(frame *sim.Frame) {
	a.frame, a.newest = frame, (a.newest+1)%len(a.states)
	states := slices.Grow(a.states[a.newest][:0], len(frame.Players))[:len(frame.Players)]
	for slot := range states {
		states[slot].quantize(&frame.Players[slot])
	}
	a.states[a.newest] = states
	for _, age := range a.used {
		a.deltas[age] = a.deltas[age][:0]
	}
	a.used = a.used[:0]
	a.arena.Reset()
}

// delta returns a slot's change over age ticks. It has no bits if there was none.
func (a *Archive) delta(slot, age int) delta {
	now := a.states[a.newest]
	if len(a.deltas[age]) == 0 {
		a.deltas[age] = slices.Grow(a.deltas[age], len(now))[:len(now)]
		clear(a.deltas[age])
		a.used = append(a.used, age)
	}
	d := &a.deltas[age][slot]
	if d.written {
		return *d
	}
	base := &blank
	if age > 0 {
		base = &a.states[(a.newest-age+len(a.states))%len(a.states)][slot]
	}
	start := a.arena.Len()
	if *base != now[slot] {
		writeState(&a.arena, base, &now[slot], age)
	}
	*d = delta{true, int32(start / 8), int32(a.arena.Len() - start)}
	a.arena.Bytes()
	return *d
}
