package snapshot

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

type playerSet [sim.MaxPlayers / 64]uint64

func (s *playerSet) has(slot int) bool { return slot < sim.MaxPlayers && s[slot/64]>>(slot%64)&1 != 0 }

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

// olderBaselines has olderBy for each number of ticks and each baseline, and overdueWeights the extra priority of each
// baseline. Looking them up keeps branches out of the loop over every pair of players.
var olderBaselines, overdueWeights = func() (older [MaxAge + 1][256]baseline, overdue [256]float32) {
	for b := range overdue {
		for ticks := range older {
			older[ticks][b] = baseline(b).olderBy(ticks)
		}
		if baseline(b).age() > MaxAge/2 {
			overdue[b] = overdueWeight
		}
	}
	return older, overdue
}()

// maxToggleBits is the most that it takes to say which players joined or left the list. Every second slot costs most.
var maxToggleBits = golombBits(sim.MaxPlayers, 0) + sim.MaxPlayers/2*golombBits(1, 0) + 1

// maxPlayerListBits is the size of the longest list of players, without their deltas.
var maxPlayerListBits = maxToggleBits + maxSecondBaselineBits + sim.MaxPlayers*playerListingBits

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

// olderAt returns what each of the snapshot's baselines is at a later tick.
func (s *sentSnapshot) olderAt(now sim.Tick) *[256]baseline {
	return &olderBaselines[min(uint(now.Since(s.tick)-1), MaxAge)]
}

// listPlayers writes how the list of relevant players differs from the baseline's. It fills d.players with their
// deltas, and returns their total size. It records them all in next as sent, but for the Idle; prioritize corrects
// that for any that do not fit.
func (e *Encoder) listPlayers(d *DeltaCache, base, next *sentSnapshot, relevant []Relevant) (wantedBits int) {
	baselines := d.baselines
	// Unless teammates are told more than others, all clients share the deltas of the audience toAll.
	allies := sim.Solo + 1
	if baselines.tables.hasTeamFields && next.team.Allied(next.team) {
		allies = next.team
	}
	clear(next.baselines[:len(baselines.frame.Players)])
	next.players = playerSet{}
	next.deferred = playerSet{}
	if base == &noBaseline {
		e.listed = playerSet{}
	}
	var missing playerSet
	older := base.olderAt(next.tick)
	for i := range relevant {
		r, at := &relevant[i], uint(i)%sim.MaxPlayers
		slot := uint(r.Slot) % sim.MaxPlayers
		from := older[d.known[slot]]
		sending := newBaseline(r.Coarse)
		if baselines.players[slot].team == allies {
			sending |= alliedBaseline
		}
		next.players[slot/64] |= 1 << (slot % 64)
		next.baselines[slot] = sending
		// The lack of a baseline is no reason to send a player out of turn, unless they have just become relevant.
		if r.Idle && (from != 0 || e.listed.has(int(slot))) {
			d.players[at] = unchanged
			if from == 0 || int(baselines.players[slot].ticks[sending.audience()]) < from.age() || (from^sending)>>ageBits != 0 {
				d.players[at] = deferred
				next.deferred[slot/64] |= 1 << (slot % 64)
				next.baselines[slot] = olderBaselines[1][from]
				e.playerPriorities[slot] += r.Weight + overdueWeights[from]
			}
			continue
		}
		encoded := d.rows[uint(d.rowStarts[rowOf(from, sending)])+slot]
		d.players[at] = encoded
		if encoded == 0 {
			missing[at/64] |= 1 << (at % 64)
		}
		wantedBits += encoded.bits()
	}
	// The loop above calls nothing, which lets the compiler keep its variables in registers.
	for i, word := range &missing {
		for ; word != 0; word &= word - 1 {
			at := 64*i + bits.TrailingZeros64(word)
			slot := relevant[at].Slot
			d.players[at] = d.playerDelta(int(slot), older[d.known[slot]], next.baselines[slot])
			wantedBits += d.players[at].bits()
		}
	}

	e.listed = next.players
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

// recordDeferred notes whom a snapshot has deferred, and sets the priority of its other players to zero.
func (e *Encoder) recordDeferred(next *sentSnapshot) {
	for i, deferred := range &next.deferred {
		for sent := e.waiting[i] & next.players[i] &^ deferred; sent != 0; sent &= sent - 1 {
			e.playerPriorities[64*i+bits.TrailingZeros64(sent)] = 0
		}
		e.waiting[i] = e.waiting[i]&^next.players[i] | deferred
		if deferred != 0 {
			e.deferredAt = next.tick
		}
	}
}

// runCodes has the entry for a run of each number of unchanged players.
var runCodes = func() (codes [2 * sim.MaxPlayers]delta) {
	for count := 1; count <= sim.MaxPlayers; count++ {
		code, bits := bitio.Golomb(uint32(count-1), 0)
		codes[count] = delta(code<<2|0b10)<<8 | delta(bits+2)
	}
	return codes
}()

// writePlayers writes the deltas, with run-length coding for unchanged players.
func (d *DeltaCache) writePlayers(count int) {
	deltas := d.players[:count]
	codeRuns(deltas)
	for {
		deltas = deltas[bitio.PutEach(&d.out, deltas):]
		if len(deltas) == 0 {
			return
		}
		d.put(deltas[0])
		deltas = deltas[1:]
	}
}

// codeRuns replaces the first of each run of unchanged players by the run's entry, and the rest by nothing. It uses
// masks, since branches on which players are unchanged would often be mispredicted.
func codeRuns(deltas []delta) {
	// run counts the unchanged players from index i on. mask is for index i, and before for the one before it.
	var run, mask delta
	if last := len(deltas) - 1; last >= 0 {
		mask = unchangedMask(deltas[last])
	}
	for i := len(deltas) - 1; i >= 0; i-- {
		var before delta
		if i > 0 {
			before = unchangedMask(deltas[i-1])
		}
		run = (run + 1) & mask
		deltas[i] = deltas[i]&^mask | runCodes[run%delta(len(runCodes))]&^before
		mask = before
	}
}

// unchangedMask returns all ones for unchanged, which alone has no length, and otherwise zero.
func unchangedMask(d delta) delta { return delta((int64(uint8(d)) - 1) >> 63) }
