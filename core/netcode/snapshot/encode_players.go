package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

type playerSet [sim.MaxPlayers / 64]uint64

// A baseline describes the state of a player that a client has: its age in ticks, and whether it is coarse. Zero
// is none. A sentSnapshot counts the age from the following tick, so that it is never zero.
type baseline uint8

const (
	baselineBits            = 7
	coarseBaseline baseline = 1 << (baselineBits - 1)
)

// newBaseline returns the baseline of a player who has just been sent. It compiles to no branch.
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

// overdueWeight is extra priority for a player whose baseline will soon be too old to code against or to draw.
const overdueWeight = 1

// A deferral is the baseline and the priority that a player keeps if their delta does not fit.
type deferral struct {
	baseline baseline
	priority float32
}

// listPlayers writes how the list of relevant players differs from the baseline's. It fills d.players with their
// deltas, and returns their total size. It records them all in next as sent, but for the Idle; prioritize corrects
// that for any that do not fit.
func (e *Encoder) listPlayers(d *DeltaCache, base, next *sentSnapshot, relevant []Relevant) (wantedBits int) {
	unchangedFor := d.baselines.unchangedFor
	e.playerPriorities = grown(e.playerPriorities, len(unchangedFor))
	next.baselines = grown(next.baselines[:0], len(unchangedFor))
	next.players = playerSet{}
	d.players = grown(d.players, len(relevant))
	d.deferrals = grown(d.deferrals, len(relevant))
	priorities := e.playerPriorities
	had := base.baselines
	has := next.baselines
	deltas := d.players[:len(relevant)]
	elapsed := next.tick.Since(base.tick) - 1
	for i, r := range relevant {
		slot := int(r.Slot)
		from := baseline(0)
		sending := newBaseline(r.Coarse)
		next.players[r.Slot%sim.MaxPlayers/64] |= 1 << (r.Slot % 64)
		if slot < len(had) {
			from = had[slot].olderBy(elapsed)
		}
		ifDeferred := deferral{from.olderBy(1), priorities[slot] + r.Weight}
		if from.age() > MaxAge/2 {
			ifDeferred.priority += overdueWeight
		}
		if r.Idle && from != 0 {
			if int(unchangedFor[slot].ticks) >= from.age() && from.coarse() == r.Coarse {
				deltas[i] = unchanged
				has[slot] = sending
				priorities[slot] = 0
			} else {
				deltas[i] = deferred
				has[slot] = ifDeferred.baseline
				priorities[slot] = ifDeferred.priority
			}
			continue
		}
		var encoded delta
		if row := d.rows[rowOf(from, sending)]; slot < len(row) {
			encoded = row[slot]
		}
		if encoded == 0 {
			encoded = d.playerDelta(slot, from, sending)
		}
		deltas[i] = encoded
		has[slot] = sending
		priorities[slot] = 0
		d.deferrals[i] = ifDeferred
		wantedBits += encoded.bits()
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

// writePlayers writes the deltas, with run-length coding for unchanged players.
func (d *DeltaCache) writePlayers(count int) {
	deltas, skip := d.players[:count], 0
	for i, encoded := range deltas {
		switch {
		case encoded != unchanged:
			d.put(encoded)
		case skip > 0:
			skip--
		default:
			for i+skip+1 < len(deltas) && deltas[i+skip+1] == unchanged {
				skip++
			}
			code, bits := bitio.Golomb(uint32(skip), 0)
			d.out.Put(code<<2|0b10, bits+2)
		}
	}
}
