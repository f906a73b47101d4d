package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

type playerSet [sim.MaxPlayers / 64]uint64

// A baseline is the state that a client has of a player: its age, and whether it is coarse. Zero is none.
// In a record the age is as of the tick after, so that it is never zero.
type baseline uint8

const (
	baselineBits            = 7
	coarseBaseline baseline = 1 << (baselineBits - 1)
)

// newBaseline is written so that it compiles to no branch.
func newBaseline(coarse bool) (b baseline) {
	if coarse {
		b = 1
	}
	return b*coarseBaseline + 1
}

func (b baseline) age() int     { return int(b &^ coarseBaseline) }
func (b baseline) coarse() bool { return b&coarseBaseline != 0 }

func (b baseline) olderBy(ticks int) baseline {
	if b == 0 || b.age()+ticks > MaxAge {
		return 0
	}
	return b + baseline(ticks)
}

// overdueWeight hurries a player whose baseline would soon be too old, for the encoder and for drawing.
const overdueWeight = 1

// untold is what stays true of a player if there is no room for their delta after all.
type untold struct {
	baseline baseline
	priority float32
}

// listPlayers lists the relevant players in next as told, unless they sit out, and writes how that list differs
// from base. It lays out their deltas on the desk, and returns their length.
func (e *Encoder) listPlayers(d *DeltaCache, base, next *record, relevant []Relevant) (wantedBits int) {
	calms := d.archive.calms
	e.priority, next.baselines = grown(e.priority, len(calms)), grown(next.baselines[:0], len(calms))
	next.players = playerSet{}
	d.players = grown(d.players, len(relevant))
	d.untold = grown(d.untold, len(relevant))
	priorities := e.priority
	had := base.baselines
	has := next.baselines
	runs := d.players[:len(relevant)]
	passed := next.tick.Since(base.tick) - 1
	for i, r := range relevant {
		slot := int(r.Slot)
		from := baseline(0)
		told := newBaseline(r.Coarse)
		next.players[r.Slot%sim.MaxPlayers/64] |= 1 << (r.Slot % 64)
		if slot < len(had) {
			from = had[slot].olderBy(passed)
		}
		left := untold{from.olderBy(1), priorities[slot] + r.Weight}
		if from.age() > MaxAge/2 {
			left.priority += overdueWeight
		}
		if r.Idle && from != 0 {
			if int(calms[slot].ticks) >= from.age() && from.coarse() == r.Coarse {
				runs[i] = unchanged
				has[slot] = told
				priorities[slot] = 0
			} else {
				runs[i] = deferred
				has[slot] = left.baseline
				priorities[slot] = left.priority
			}
			continue
		}
		var run delta
		if row := d.rows[rowOf(from, told)]; slot < len(row) {
			run = row[slot]
		}
		if run == 0 {
			run = d.playerDelta(slot, from, told)
		}
		runs[i] = run
		has[slot] = told
		priorities[slot] = 0
		d.untold[i] = left
		wantedBits += run.bits()
	}

	toggles, first := 0, 0
	for i, word := range &next.players {
		toggles += bits.OnesCount64(word ^ base.players[i])
	}
	d.out.Uint(uint32(toggles), 0)
	for i, word := range &next.players {
		for word ^= base.players[i]; word != 0; word &= word - 1 {
			slot := 64*i + bits.TrailingZeros64(word)
			d.out.Uint(uint32(slot-first), 0)
			first = slot + 1
		}
	}
	return wantedBits
}

func (d *DeltaCache) writePlayers(count int) {
	runs, skip := d.players[:count], 0
	for i, run := range runs {
		switch {
		case run != unchanged:
			d.put(run)
		case skip > 0:
			skip--
		default:
			for i+skip+1 < len(runs) && runs[i+skip+1] == unchanged {
				skip++
			}
			code, bits := bitio.Golomb(uint32(skip), 0)
			d.out.Put(code<<2|0b10, bits+2)
		}
	}
}
