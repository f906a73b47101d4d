package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// An ack takes several snapshots to arrive, so the snapshots form as many separate chains of baselines. A player who is
// not in every snapshot would be coded against their last state in the same chain, which may be many updates old. So a
// snapshot can name a second baseline, the one that was acked before its own, and takes from it each player of whom that
// has a newer state.

// secondGapOrder is the Golomb order of the ticks between the two baselines, less one.
const secondGapOrder = 2

var maxSecondBaselineBits = 1 + golombBits(MaxAge, secondGapOrder)

// A secondBaseline is what an encoder needs of that snapshot.
type secondBaseline struct {
	isSet     bool
	tick      sim.Tick
	baselines [sim.MaxPlayers]baseline
}

// keepSecondBaseline is called before a newer snapshot replaces the baseline. It is needed only if a snapshot has
// deferred a player since the old one.
func (e *Encoder) keepSecondBaseline() {
	old := e.find(e.ack)
	e.second.isSet = e.acked && old != nil && e.deferredAt.Since(e.ack) > 0
	if e.second.isSet {
		e.second.tick = e.ack
		copy(e.second.baselines[:e.slots], old.baselines[:])
	}
}

// mergeBaselines sets d.known to the newest state that the client has of each player, for the snapshot next. It returns
// how many ticks older than base the second baseline is, or 0 if none is needed.
func (e *Encoder) mergeBaselines(d *DeltaCache, base, next *sentSnapshot) (gapTicks int) {
	copy(d.known[:len(d.baselines.frame.Players)], base.baselines[:])
	second := &e.second
	if base == &noBaseline || !second.isSet || next.tick.Since(second.tick) > MaxAge {
		return 0
	}
	older := &olderBaselines[base.tick.Since(second.tick)]
	mostAge := MaxAge + 1 - next.tick.Since(base.tick)
	for i, word := range &base.deferred {
		for ; word != 0; word &= word - 1 {
			slot := 64*i + bits.TrailingZeros64(word)
			own, other := d.known[slot], older[second.baselines[slot]]
			if other != 0 && other.age() <= mostAge && (own == 0 || other.age() < own.age()) {
				d.known[slot] = other
				gapTicks = base.tick.Since(second.tick)
			}
		}
	}
	return gapTicks
}

func writeSecondBaseline(w *bitio.Writer, gapTicks int) {
	if w.Bool(gapTicks > 0) {
		w.Uint(uint32(gapTicks-1), secondGapOrder)
	}
}

// readSecondBaseline takes the newer players from the second baseline, if the snapshot names one. Its list of players
// must have been read.
func (d *Decoder) readSecondBaseline(r *reader, s, base *Snapshot) error {
	if !r.Bool() {
		return nil
	}
	gap := min(r.Uint(secondGapOrder), MaxAge) + 1
	second := d.Snapshot(base.Tick.Add(-int(gap)))
	if second == nil {
		return ErrNoBaseline
	}
	s.takeNewerPlayers(d.tables, base, second)
	return nil
}

// takeNewerPlayers replaces each listed player of the baseline of whom the second baseline has a newer state.
func (s *Snapshot) takeNewerPlayers(t *tables, base, second *Snapshot) {
	for i := range s.Players {
		remote := &s.Players[i]
		other := second.Player(remote.Slot())
		if other == nil || other.age(s.Tick) == 0 || base.Player(remote.Slot()) == nil {
			continue
		}
		if age := remote.age(s.Tick); age == 0 || other.age(s.Tick) < age {
			*remote = *other
			s.playerWords = grown(s.playerWords, (remote.Slot()+1)*t.player[toTeam].words())
			copy(t.wordsOf(s.playerWords, remote.Slot()), t.wordsOf(second.playerWords, remote.Slot()))
		}
	}
}
