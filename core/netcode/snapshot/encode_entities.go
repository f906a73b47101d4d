package snapshot

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// An entityStatus says how a client's copy of an entity differs from the server's at the tick of a sent snapshot.
// A vehicle has one for its baseline too.
type entityStatus struct {
	slot uint16
	// outdated is set if the entity has changed since it was sent, and replaced if a new entity has its slot.
	outdated, replaced bool
	// baseline is set for vehicles only.
	baseline baseline
}

// An entityPriority is the accumulated priority of an entity whose state the client has not acknowledged.
type entityPriority struct {
	slot     int32
	priority float32
}

// An entityUpdate is an entity that this snapshot may have to send, or keep a status for.
type entityUpdate struct {
	entityStatus
	// listed is set if the client has an entity in the slot.
	listed bool
	// due is set if it should be sent, against a baseline of age. deferred is set if it then did not fit.
	due, deferred bool
	age           uint8
	priority      float32
	delta         delta
}

const (
	// eagerUpdates is how many entities are encoded before it is known whether they fit.
	eagerUpdates = 24
	// largestEntityBits is an upper bound on the size of an entity's delta.
	largestEntityBits = 512
)

// listEntities writes which of the baseline's entities the client must drop. It stops at limitBits, and leaves the
// rest for a later snapshot. It also fills d.updates, and returns an upper bound on the size of those that are
// due. It compares sets 64 slots at a time, so an unchanged entity costs almost nothing.
func (e *Encoder) listEntities(d *DeltaCache, base, next *sentSnapshot, interest *Interest, limitBits int) (wantedBits int) {
	baselines := d.baselines
	had := &base.entities
	relevant := interest.Entities
	next.entities.copyFrom(had)
	d.updates = d.updates[:0]
	statuses := base.statuses
	entityPriorities := e.entityPriorities
	elapsed := next.tick.Since(base.tick) - 1
	// before counts the baseline's entities in earlier words. first is the index after the last one dropped.
	before, first := 0, 0
	for word := range had.used.with(relevant.used).all() {
		rest := had.words[word] ^ relevant.words[word] | had.words[word]&baselines.recentlyChanged.words[word]
		for _, n := range statuses {
			at, bit := bitOf(int(n.slot))
			if int(at) != word {
				break
			}
			rest |= bit
		}
		for ; rest != 0; rest &= rest - 1 {
			slot, bit := slotAt(word, rest), rest&-rest
			summary := baselines.summary(slot)
			update := entityUpdate{entityStatus: entityStatus{slot: uint16(slot)}, listed: had.words[word]&bit != 0}
			wanted := relevant.words[word]&bit != 0
			if len(statuses) > 0 && statuses[0].slot == update.slot {
				update.entityStatus = statuses[0]
				statuses = statuses[1:]
				update.baseline = update.baseline.olderBy(elapsed)
			}
			if update.listed {
				update.outdated = update.outdated || summary.changedAt.Since(base.tick) > 0
				update.replaced = update.replaced || summary.spawnedAt.Since(base.tick) > 0
			}
			if update.listed && (update.replaced || !wanted) && d.out.Len()+entityListingBits <= limitBits {
				at := before + bits.OnesCount64(had.words[word]&(bit-1))
				d.out.Uint(uint32(at-first+1), 0)
				first = at + 1
				update = entityUpdate{entityStatus: entityStatus{slot: update.slot}}
				next.entities.Remove(slot)
			}
			update.due = wanted && (!update.listed || update.outdated)
			if update.due {
				for len(entityPriorities) > 0 && int(entityPriorities[0].slot) < slot {
					entityPriorities = entityPriorities[1:]
				}
				update.priority = Weight(summary.position.Sub(interest.Eye).Length())
				if len(entityPriorities) > 0 && int(entityPriorities[0].slot) == slot {
					update.priority += entityPriorities[0].priority
				}
				update.age = update.baselineAge(summary.kind)
				wantedBits += largestEntityBits
				if len(d.updates) < eagerUpdates {
					update.delta = d.entityDelta(slot, int(update.age))
					wantedBits += update.delta.bits() + entityListingBits - largestEntityBits
				}
			}
			d.updates = append(d.updates, update)
		}
		before += bits.OnesCount64(had.words[word])
	}
	d.out.Uint(0, 0)
	return wantedBits
}

// baselineAge must agree with the decoder's slotVersion.ageOf.
func (update *entityUpdate) baselineAge(kind sim.EntityKind) uint8 {
	switch {
	case !update.listed || update.replaced:
		return 0
	case isStatic(kind):
		return 1
	}
	return uint8(update.baseline.age())
}

func (e *Encoder) writeEntities(d *DeltaCache, next *sentSnapshot) {
	first := sim.FirstEntitySlot
	// Preallocating keeps a steady-state tick from allocating.
	const room = 64
	next.statuses = slices.Grow(next.statuses[:0], room)
	e.entityPriorities = slices.Grow(e.entityPriorities[:0], room)
	for i := range d.updates {
		update := &d.updates[i]
		slot, after := int(update.slot), update.entityStatus
		after.baseline = after.baseline.olderBy(1)
		if update.due && !update.deferred {
			if update.delta == 0 {
				update.delta = d.entityDelta(slot, int(update.age))
			}
			d.out.Uint(uint32(slot-first+1), 0)
			d.put(update.delta)
			next.entities.Add(slot)
			first = slot + 1
			after = entityStatus{slot: update.slot}
			// A vehicle's priority restarts once it is sent. Any other entity keeps its priority until it is
			// acknowledged, so that the same ones are resent and none flickers in and out of the client's list.
			if d.baselines.summary(slot).kind == sim.Vehicle {
				after.baseline = 1
				update.due = !update.listed
			}
		}
		if after != (entityStatus{slot: update.slot}) {
			next.statuses = append(next.statuses, after)
		}
		if update.due {
			e.entityPriorities = append(e.entityPriorities, entityPriority{int32(slot), update.priority})
		}
	}
	d.out.Uint(0, 0)
}
