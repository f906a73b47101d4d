package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/sim"
)

// An entityStatus says how a client's copy of an entity differs from the server's at the tick of a sent snapshot.
// An entity in a timed format has one for its baseline too.
type entityStatus struct {
	slot uint16
	// outdated is set if the entity has changed since it was sent, and replaced if a new entity has its slot.
	outdated, replaced bool
	// baseline is the age of the client's copy. It is set if that is outdated, or in a timed format.
	baseline baseline
	// audience is the one that an outdated copy was made for.
	audience audience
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
	// due is set if it should be sent, for the audience to and against a baseline of age. deferred is set if it then
	// did not fit.
	due, deferred bool
	to            audience
	age           uint8
	// occupied is set for a vehicle with a crew, and maxBits is the size of its longest delta.
	occupied bool
	maxBits  uint16
	priority float32
	delta    delta
}

const (
	// eagerUpdates is the most entities that are encoded before it is known whether they fit.
	eagerUpdates = 24
	// An entity that a client predicts has urgentWeight more priority if it is the client's own or within urgentM, as a
	// stale copy would cause a misprediction.
	urgentWeight = 16
	urgentM      = 48
)

// listEntities writes which of the baseline's entities the client must drop. It stops at limitBits, and leaves the
// rest for a later snapshot. It also fills d.updates, and returns an upper bound on the size of those that are
// due. It compares sets 64 slots at a time, so an unchanged entity costs almost nothing.
func (e *Encoder) listEntities(d *DeltaCache, base, next *sentSnapshot, own sim.ID, interest *Interest, limitBits int) (wantedBits int) {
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
	dueCount := 0
	for used := had.used.with(relevant.used); used != (usedWords{}); {
		word := used.takeFirst()
		rest := had.words[word] ^ relevant.words[word] | baselines.changedSince(base.tick, word, had.words[word])
		if base.team != next.team {
			rest |= had.words[word]
		}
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
			k := baselines.kindOf(summary)
			// It is filled in place, as copying a struct whose bytes were just written stalls the processor.
			d.updates = append(d.updates, entityUpdate{})
			update := &d.updates[len(d.updates)-1]
			update.slot = uint16(slot)
			update.listed = had.words[word]&bit != 0
			update.to = viewer{own, next.team}.audienceOf(k, summary.owner, summary.team)
			if k.hidesOwner && (summary.owner == own || summary.team.Allied(next.team) || next.players.has(summary.owner.Slot())) {
				update.to = toTeam
			}
			wanted := relevant.words[word]&bit != 0
			if len(statuses) > 0 && statuses[0].slot == update.slot {
				update.entityStatus = statuses[0]
				statuses = statuses[1:]
				update.baseline = update.baseline.olderBy(elapsed)
			}
			if update.listed {
				update.catchUp(baselines, viewer{own, base.team}, base.tick)
			}
			if update.listed && (update.replaced || !wanted) && d.out.Len()+entityListingBits <= limitBits {
				at := before + bits.OnesCount64(had.words[word]&(bit-1))
				d.out.Uint(uint32(at-first+1), 0)
				first = at + 1
				update.entityStatus = entityStatus{slot: uint16(slot)}
				update.listed = false
				next.entities.Remove(slot)
			}
			update.due = wanted && (!update.listed || update.outdated)
			if update.due {
				for len(entityPriorities) > 0 && int(entityPriorities[0].slot) < slot {
					entityPriorities = entityPriorities[1:]
				}
				format := &k.formats[update.to]
				distanceM := summary.position.Sub(interest.Eye).Length()
				update.priority = Weight(distanceM)
				if format.exact && (update.to == toOwner || distanceM < urgentM) {
					update.priority += urgentWeight
				}
				if len(entityPriorities) > 0 && int(entityPriorities[0].slot) == slot {
					update.priority += entityPriorities[0].priority
				}
				if update.listed && !update.replaced && update.audience == update.to && !k.extrapolated {
					update.age = uint8(update.baseline.age())
				}
				update.occupied = summary.occupied
				update.maxBits = uint16(format.maxBits)
				dueCount++
				wantedBits += format.maxBits + entityListingBits
			}
		}
		before += bits.OnesCount64(had.words[word])
	}
	d.out.Uint(0, 0)
	if dueCount <= eagerUpdates {
		return d.encodeDue()
	}
	return wantedBits
}

// encodeDue makes the delta of each entity that is due, and returns an upper bound on their size in the snapshot.
func (d *DeltaCache) encodeDue() (size int) {
	for i := range d.updates {
		if update := &d.updates[i]; update.due {
			update.delta = d.entityDelta(int(update.slot), int(update.age), update.to)
			size += update.delta.bits() + entityListingBits
		}
	}
	return size
}

// catchUp brings the status of a listed entity from the tick of the baseline to now. was is the viewer at that tick.
// The copy becomes outdated by a change that its audience may know, or when the client's audience is another.
func (update *entityUpdate) catchUp(baselines *Baselines, was viewer, since sim.Tick) {
	summary := baselines.summary(int(update.slot))
	if summary.spawnedAt.Since(since) > 0 {
		update.replaced = true
		update.outdated = true
	}
	if update.outdated {
		return
	}
	k := baselines.kindOf(summary)
	age := baselines.frame.Tick.Since(since)
	had := was.audienceOf(k, summary.owner, summary.team)
	if k.byAudience && summary.sideChangedAt.Since(since) > 0 {
		then := &baselines.recordAt(int(update.slot), age).entity
		had = was.audienceOf(k, then.Owner, then.Team)
	}
	if k.hidesOwner { // it is not sent again only to name its owner, or to hide them
		had = update.to
	}
	if had == update.to && summary.changedAt[had].Since(since) <= 0 {
		return
	}
	update.outdated = true
	update.audience = had
	if !k.formats[had].timed {
		update.baseline = baseline(age)
	}
}

func (e *Encoder) writeEntities(d *DeltaCache, next *sentSnapshot) {
	first := sim.FirstEntitySlot
	next.statuses = next.statuses[:0]
	e.entityPriorities = e.entityPriorities[:0]
	for i := range d.updates {
		update := &d.updates[i]
		slot, after := int(update.slot), update.entityStatus
		after.baseline = after.baseline.olderBy(1)
		if update.due && !update.deferred {
			if update.delta == 0 {
				update.delta = d.entityDelta(slot, int(update.age), update.to)
			}
			d.out.Uint(uint32(slot-first+1), 0)
			d.put(update.delta)
			next.entities.Add(slot)
			first = slot + 1
			after = entityStatus{slot: update.slot}
			k := d.baselines.kindOf(d.baselines.summary(slot))
			if k.formats[update.to].timed {
				after.baseline = 1
			}
			// The priority of a change restarts once it is sent. An entity that is new, or new to its audience, keeps
			// its priority until it is acknowledged, so that the same ones are resent and none flickers on the client.
			update.due = !update.listed || update.audience != update.to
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
