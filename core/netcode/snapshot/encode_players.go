package snapshot

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

type playerSet [sim.MaxPlayers / 64]uint64

// A baseline describes the state of a player that a client has: its age in ticks, whether it is coarse, and whether it
// has the fields for teammates. Zero is none. A sentSnapshot counts the age from the following tick, so that it is
// never zero.
type baseline uint8

const (
	ageBits        = 6
	coarseBaseline = baseline(flipsCoarse) << ageBits
	alliedBaseline = baseline(flipsAllied) << ageBits
)

// newBaseline returns the baseline of a player who has just been sent. It compiles to no branch.
func newBaseline(coarse bool) (b baseline) {
	if coarse {
		b = 1
	}
	return b*coarseBaseline + 1
}

func (b baseline) age() int           { return int(b % (1 << ageBits)) }
func (b baseline) coarse() bool       { return b&coarseBaseline != 0 }
func (b baseline) audience() audience { return audience(b / alliedBaseline) }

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

// maxToggleBits is the most that it takes to say which players joined or left the list. Every second slot costs most.
var maxToggleBits = golombBits(sim.MaxPlayers, 0) + sim.MaxPlayers/2*golombBits(1, 0) + 1

// maxPlayerListBits is the size of the longest list of players, without their deltas.
var maxPlayerListBits = maxToggleBits + sim.MaxPlayers*playerListingBits

// playersWithin returns as many of the nearest relevant players as can be listed in roomBits. It leaves any out
// only in a crowd of hundreds, in a game whose state fills most of a snapshot.
func (d *DeltaCache) playersWithin(relevant []Relevant, roomBits int) []Relevant {
	// Once there are 32 of them, the gaps between their slots average at most 15.
	each := golombBits(15, 0) + playerListingBits
	count := max((roomBits-maxToggleBits)/playerListingBits, (roomBits-golombBits(sim.MaxPlayers, 0))/each, 0)
	if len(relevant) <= count {
		return relevant
	}
	d.nearest = append(d.nearest[:0], relevant...)
	slices.SortStableFunc(d.nearest, func(a, b Relevant) int { return cmp.Compare(b.Weight, a.Weight) })
	slices.SortFunc(d.nearest[:count], func(a, b Relevant) int { return cmp.Compare(a.Slot, b.Slot) })
	return d.nearest[:count]
}

// listPlayers writes how the list of relevant players differs from the baseline's. It fills d.players with their
// deltas, and returns their total size. It records them all in next as sent, but for the Idle; prioritize corrects
// that for any that do not fit.
func (e *Encoder) listPlayers(d *DeltaCache, base, next *sentSnapshot, relevant []Relevant) (wantedBits int) {
	summaries := d.baselines.players
	// Unless teammates are told more than others, all clients share the deltas of the audience toAll.
	hasAllies := d.baselines.tables.hasTeamFields && next.team.Allied(next.team)
	e.playerPriorities = grown(e.playerPriorities, len(summaries))
	next.baselines = grown(next.baselines[:0], len(summaries))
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
		if hasAllies && summaries[slot].team == next.team {
			sending |= alliedBaseline
		}
		next.players[r.Slot%sim.MaxPlayers/64] |= 1 << (r.Slot % 64)
		if slot < len(had) {
			from = had[slot].olderBy(elapsed)
		}
		ifDeferred := deferral{from.olderBy(1), priorities[slot] + r.Weight}
		if from.age() > MaxAge/2 {
			ifDeferred.priority += overdueWeight
		}
		if r.Idle && from != 0 {
			if int(summaries[slot].ticks[sending.audience()]) >= from.age() && (from^sending)>>ageBits == 0 {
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
