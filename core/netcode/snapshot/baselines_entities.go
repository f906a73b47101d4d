package snapshot

import (
	"sort"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Most entities seldom change, so Baselines keeps only the newest state of each, and a log of the changes.

// An entitySummary is what the encoder needs to decide whether to send an entity. It is kept apart from the
// entityRecord so that deciding touches little memory.
type entitySummary struct {
	// changedAt has, for each audience, the tick of the last change that it may know of and could not extrapolate.
	changedAt [audiences]sim.Tick
	// sideChangedAt is when the owner or the team last changed.
	spawnedAt, sideChangedAt sim.Tick
	position                 geom.Vec3
	owner                    sim.ID
	team                     sim.Team
	kind                     sim.EntityKind
	occupied                 bool
}

// An entityRecord is an entity at one tick.
type entityRecord struct {
	// entity has the value of the column timer in place of its Timer.
	entity sim.Entity
	// columns is the entity in the quantized columns of its kind. It is not kept for an extrapolated kind.
	columns state
}

// An entityState is what one audience is told of an entity.
type entityState struct {
	columns state
	words   [decl.EntityWords]uint32
}

// project sets to to what a format holds of an entity. It leaves the words beyond the format's as they are.
func (k *kindTable) project(to *entityState, format *entityFormat, from *entityRecord) {
	if format.exact || k.extrapolated {
		format.columns.quantize(&to.columns, &from.entity)
	} else {
		to.columns = from.columns
	}
	if format.hiddenOwner >= 0 {
		to.columns[format.hiddenOwner] = 0
	}
	format.words.quantize(to.words[:], from.entity.Words[:])
}

func (b *Baselines) summary(slot int) *entitySummary { return &b.summaries[slot-sim.FirstEntitySlot] }

func (b *Baselines) kindOf(summary *entitySummary) *kindTable {
	return &b.tables.kinds[summary.kind%decl.MaxKinds]
}

// recordAt returns the entity that is now in a slot as it was some ticks ago, when it must have been there already.
func (b *Baselines) recordAt(slot, age int) *entityRecord {
	for age--; age >= 0; age-- {
		changes := b.ago(age).changes
		at := sort.Search(len(changes), func(i int) bool { return changes[i].entity.ID.Slot() >= slot })
		if at < len(changes) && changes[at].entity.ID.Slot() == slot {
			return &changes[at]
		}
	}
	return &b.records[slot-sim.FirstEntitySlot]
}

// entityBits is the memory of the engine's fields of a sim.Entity. Comparing it compares bits, which is fast.
type entityBits [10]uint64

// timerWord is the one whose high half is the Timer. These fail to compile if the layout changes.
const timerWord = 7

var (
	_ [unsafe.Sizeof(entityBits{})]byte = [unsafe.Offsetof(entity.Words)]byte{}
	_ [8*timerWord + 4]byte             = [unsafe.Offsetof(entity.Timer)]byte{}
)

// sameButTimer reports whether the engine's fields of two entities have the same bits, apart from the Timer. It is
// unrolled, as it runs for every entity in every tick.
func sameButTimer(a, b *sim.Entity) bool {
	x, y := (*entityBits)(unsafe.Pointer(a)), (*entityBits)(unsafe.Pointer(b))
	before := (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3]) | (x[4] ^ y[4]) | (x[5] ^ y[5]) | (x[6] ^ y[6])
	return before|(x[timerWord]^y[timerWord])<<32|(x[8]^y[8])|(x[9]^y[9]) == 0
}

func (b *Baselines) addEntities(now *tickStates) {
	entities := b.frame.Entities
	now.changes = now.changes[:0]
	for i := range entities {
		e := &entities[i]
		k := &b.tables.kinds[e.Kind%decl.MaxKinds]
		record := &b.records[e.ID.Slot()-sim.FirstEntitySlot]
		timer := uint32(0)
		if k.hasTimer {
			timer = e.Timer
			if k.countsDown(e) {
				timer += uint32(b.frame.Tick)
			}
		}
		switch last := &record.entity; {
		case last.ID != e.ID:
			b.addSpawned(k, record, e, timer)
		case last.Timer != timer || !sameButTimer(last, e) || k.hasWords && last.Words != e.Words:
			b.addChanged(k, record, e, timer)
		}
	}
	if b.added%16 == 0 {
		b.pruneRecentlyChanged()
	}
}

// store makes an entity the newest state of its slot.
func (b *Baselines) store(k *kindTable, record *entityRecord, e *sim.Entity, timer uint32) {
	record.entity = *e
	record.entity.Timer = timer
	if !k.extrapolated {
		k.columns.quantize(&record.columns, e)
	}
	summary := b.summary(e.ID.Slot())
	summary.position = e.Position
	summary.occupied = e.Seats != 0
	if summary.owner != e.Owner || summary.team != e.Team {
		summary.owner = e.Owner
		summary.team = e.Team
		summary.sideChangedAt = b.frame.Tick
	}
}

func (b *Baselines) addSpawned(k *kindTable, record *entityRecord, e *sim.Entity, timer uint32) {
	slot := e.ID.Slot()
	*b.summary(slot) = entitySummary{spawnedAt: b.frame.Tick, sideChangedAt: b.frame.Tick, kind: e.Kind}
	record.columns = state{}
	b.store(k, record, e, timer)
	b.markChanged(slot, toAll)
}

func (b *Baselines) addChanged(k *kindTable, record *entityRecord, e *sim.Entity, timer uint32) {
	if k.extrapolated {
		if record.entity.Epoch != e.Epoch {
			b.markChanged(e.ID.Slot(), toAll)
		}
		b.store(k, record, e, timer)
		return
	}
	before := *record
	b.store(k, record, e, timer)
	if first := k.firstToNotice(&before, record); first < audiences {
		b.ago(0).changes = append(b.ago(0).changes, before)
		b.markChanged(e.ID.Slot(), first)
	}
}

// firstToNotice returns the first audience to which two states of an entity look different, or audiences if none.
func (k *kindTable) firstToNotice(before, after *entityRecord) audience {
	if !k.byAudience {
		if before.columns != after.columns {
			return toAll
		}
		return audiences
	}
	for to := range audiences {
		var was, is entityState
		k.project(&was, &k.formats[to], before)
		k.project(&is, &k.formats[to], after)
		if was != is {
			return to
		}
	}
	return audiences
}

// markChanged records that an entity has changed for an audience, and so for all that follow it.
func (b *Baselines) markChanged(slot int, first audience) {
	for to := first; to < audiences; to++ {
		b.summary(slot).changedAt[to] = b.frame.Tick
	}
	b.recentlyChanged.Add(slot)
}

// changedSince returns those of some slots, in one word of an EntitySet, whose entity has changed for any audience
// after a tick. The tick is at most MaxAge ago.
func (b *Baselines) changedSince(tick sim.Tick, word int, among uint64) (changed uint64) {
	for rest := among & b.recentlyChanged.words[word]; rest != 0; rest &= rest - 1 {
		later := int64(tick.Since(b.summary(slotAt(word, rest)).changedAt[toOwner])) >> 63
		changed |= rest & -rest & uint64(later)
	}
	return changed
}

func (b *Baselines) pruneRecentlyChanged() {
	for word := range b.recentlyChanged.used.all() {
		for rest := b.recentlyChanged.words[word]; rest != 0; rest &= rest - 1 {
			if slot := slotAt(word, rest); b.frame.Tick.Since(b.summary(slot).changedAt[toOwner]) > MaxAge {
				b.recentlyChanged.Remove(slot)
			}
		}
	}
}
