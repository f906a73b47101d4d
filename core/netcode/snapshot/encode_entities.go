package snapshot

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// A note says how a client's copy of an entity differs from the truth at a record's tick, or that
// it has the baseline of a vehicle.
type note struct {
	slot uint16
	// behind is set if the entity has changed since the client was told, and alien if another has the slot.
	behind, alien bool
	// baseline is as for a player.
	baseline baseline
}

// A debt is the priority of an entity that the client is not known to have right.
type debt struct {
	slot     int32
	priority float32
}

// An item is an entity that the snapshot has to think about.
type item struct {
	note
	listed bool
	// owed is set if the client should be told, from a baseline of age, and deferred if there is no room for that.
	owed, deferred bool
	age            uint8
	priority       float32
	delta          delta
}

const (
	// eagerItems is how many entities have their deltas made before it is known whether they fit.
	eagerItems = 24
	// largestEntityBits is more than any delta has.
	largestEntityBits = 512
)

// listEntities writes which of the baseline's entities have gone, until the output reaches limitBits; any
// others linger for a later snapshot. It lays out items on the desk, and returns at least the length of those owed.
// What the client has, should keep, and has not changed costs a bit in a word.
func (e *Encoder) listEntities(d *DeltaCache, base, next *record, interest *Interest, limitBits int) (wantedBits int) {
	a := d.archive
	had := &base.things
	relevant := interest.Entities
	next.things.copyFrom(had)
	d.items = d.items[:0]
	notes := base.notes
	debts := e.debts
	passed := next.tick.Since(base.tick) - 1
	// before counts the baseline's entities in earlier words, and first those up to the last that was dropped.
	before, first := 0, 0
	for word := range had.used.with(relevant.used).all() {
		rest := had.words[word] ^ relevant.words[word] | had.words[word]&a.busy.words[word]
		for _, n := range notes {
			at, bit := place(int(n.slot))
			if int(at) != word {
				break
			}
			rest |= bit
		}
		for ; rest != 0; rest &= rest - 1 {
			slot, bit := slotAt(word, rest), rest&-rest
			h := a.headline(slot)
			it := item{note: note{slot: uint16(slot)}, listed: had.words[word]&bit != 0}
			wanted := relevant.words[word]&bit != 0
			if len(notes) > 0 && notes[0].slot == it.slot {
				it.note = notes[0]
				notes = notes[1:]
				it.baseline = it.baseline.olderBy(passed)
			}
			if it.listed {
				it.behind = it.behind || h.changedAt.Since(base.tick) > 0
				it.alien = it.alien || h.bornAt.Since(base.tick) > 0
			}
			if it.listed && (it.alien || !wanted) && d.out.Len()+entityListingBits <= limitBits {
				at := before + bits.OnesCount64(had.words[word]&(bit-1))
				d.out.Uint(uint32(at-first+1), 0)
				first, it = at+1, item{note: note{slot: it.slot}}
				next.things.Remove(slot)
			}
			it.owed = wanted && (!it.listed || it.behind)
			if it.owed {
				for len(debts) > 0 && int(debts[0].slot) < slot {
					debts = debts[1:]
				}
				it.priority = Weight(h.position.Sub(interest.Eye).Length())
				if len(debts) > 0 && int(debts[0].slot) == slot {
					it.priority += debts[0].priority
				}
				it.age = it.baselineAge(h.kind)
				wantedBits += largestEntityBits
				if len(d.items) < eagerItems {
					it.delta = d.entityDelta(slot, int(it.age))
					wantedBits += it.delta.bits() + entityListingBits - largestEntityBits
				}
			}
			d.items = append(d.items, it)
		}
		before += bits.OnesCount64(had.words[word])
	}
	d.out.Uint(0, 0)
	return wantedBits
}

// baselineAge matches entry.ageOf.
func (it *item) baselineAge(kind sim.EntityKind) uint8 {
	switch {
	case !it.listed || it.alien:
		return 0
	case stands(kind):
		return 1
	}
	return uint8(it.baseline.age())
}

func (e *Encoder) writeEntities(d *DeltaCache, next *record) {
	first := sim.FirstEntitySlot
	// With room for a busy moment from the start, a steady tick does not allocate.
	const room = 64
	next.notes = slices.Grow(next.notes[:0], room)
	e.debts = slices.Grow(e.debts[:0], room)
	for i := range d.items {
		it := &d.items[i]
		slot, left := int(it.slot), it.note
		left.baseline = left.baseline.olderBy(1)
		if it.owed && !it.deferred {
			if it.delta == 0 {
				it.delta = d.entityDelta(slot, int(it.age))
			}
			d.out.Uint(uint32(slot-first+1), 0)
			d.put(it.delta)
			next.things.Add(slot)
			first, left = slot+1, note{slot: it.slot}
			// Anything else keeps its priority until acknowledged, so that the same ones are repeated
			// and none flickers in and out of being known.
			if d.archive.headline(slot).kind == sim.Vehicle {
				left.baseline = 1
				it.owed = !it.listed
			}
		}
		if left != (note{slot: it.slot}) {
			next.notes = append(next.notes, left)
		}
		if it.owed {
			e.debts = append(e.debts, debt{int32(slot), it.priority})
		}
	}
	d.out.Uint(0, 0)
}
