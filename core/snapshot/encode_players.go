package snapshot

import (
	"math/bits"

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

// listPlayers lists the relevant players in next, and writes how that differs from base. It lays out
// their deltas on the desk, with none for one who sits out, and returns their length.
func (e *Encoder) listPlayers(d *Desk, base, next *record, relevant []Relevant) (wantedBits int) {
	calms := d.archive.calms
	e.priority, next.baselines = grown(e.priority, len(calms)), grown(next.baselines[:0], len(calms))
	next.players, d.players = playerSet{}, grown(d.players, len(relevant))
	passed := next.tick.Since(base.tick) - 1
	for i, r := range relevant {
		slot, from := int(r.Slot), baseline(0)
		if next.players[r.Slot%sim.MaxPlayers/64] |= 1 << (r.Slot % 64); slot < len(base.baselines) {
			from = base.baselines[slot].olderBy(passed)
		}
		next.baselines[slot] = from.olderBy(1)
		if e.priority[slot] += r.Weight; from.age() > MaxAge/2 {
			e.priority[slot] += overdueWeight
		}
		var run delta
		if r.Idle && from != 0 {
			if int(calms[slot].ticks) >= from.age() && from.coarse() == r.Coarse {
				run = unchanged
			}
		} else {
			if row := d.rows[rowOf(from, r.Coarse)]; slot < len(row) {
				run = row[slot]
			}
			if run == 0 {
				run = d.writePlayer(slot, from, r.Coarse)
			}
		}
		d.players[i], wantedBits = run, wantedBits+run.bits()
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

func (e *Encoder) writePlayers(d *Desk, next *record, relevant []Relevant) {
	runs, skip := d.players[:len(relevant)], 0
	for i, run := range runs {
		if run == 0 {
			d.out.Put(0b00, 2)
			continue
		}
		r := &relevant[i]
		if next.baselines[r.Slot], e.priority[r.Slot] = 1, 0; r.Coarse {
			next.baselines[r.Slot] = 1 | coarseBaseline
		}
		switch {
		case run != unchanged:
			d.put(run)
		case skip > 0:
			skip--
		default:
			for i+skip+1 < len(runs) && runs[i+skip+1] == unchanged {
				skip++
			}
			d.out.Put(0b10, 2)
			d.out.Uint(uint32(skip), 0)
		}
	}
}
