package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// There may be thousands of entities, so a snapshot mentions only those that came, went or changed,
// and only as many as fit. The client keeps the rest as it last received them.

// An Entity is an entity in a Snapshot.
type Entity struct {
	// State holds the fields that clients see, extrapolated to the snapshot's tick.
	State sim.Entity
	// updatedAt is the tick of the last update from the server, and extrapolatedTo the tick that State is at.
	updatedAt, extrapolatedTo sim.Tick
	// slotVersion and state are the baseline that the server knows the client to have.
	slotVersion
	state state
}

// ageOf is age for an entity. A static entity's baseline is never too old.
func (e slotVersion) ageOf(kind sim.EntityKind, now sim.Tick) int {
	if isStatic(kind) {
		return 1
	}
	return e.age(now)
}

func (s *Snapshot) readEntityList(r *bitio.Reader, old []Entity) error {
	for step := r.Uint(0); step != 0; step = r.Uint(0) {
		if step > uint32(len(old)) {
			return errSlot
		}
		s.Entities = append(s.Entities, old[:step-1]...)
		old = old[step:]
	}
	s.Entities = append(s.Entities, old...)
	return nil
}

func (s *Snapshot) searchEntity(slot int) (int, bool) {
	low, high := 0, len(s.Entities)
	for low < high {
		if middle := (low + high) / 2; int(s.Entities[middle].slot) < slot {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(s.Entities) && int(s.Entities[low].slot) == slot
}

func (s *Snapshot) readEntities(r *bitio.Reader, world *sim.World) error {
	first := uint32(sim.FirstEntitySlot)
	for start, step := r.Left(), r.Uint(0); step != 0; start, step = r.Left(), r.Uint(0) {
		if step > sim.FirstEntitySlot+sim.EntitySlots-first {
			return errSlot
		}
		first += step
		slot, kind := int(first-1), sim.EntityKind(r.Bits(kindBits))
		at, listed := s.searchEntity(slot)
		if !listed {
			s.Entities = slices.Insert(s.Entities, at, Entity{})
		}
		e := &s.Entities[at]
		base := zeroState
		age := 0
		if kind == 0 {
			kind, age = e.State.Kind, e.ageOf(e.State.Kind, s.Tick)
			if age > 0 {
				base = e.state
			}
		}
		if kind >= (sim.Mover + 1) {
			return errImpossible
		}
		if err := entityCodecs[kind].read(r, &base, &e.state, age); err != nil {
			return err
		}
		was := e.State.Position
		entityCodecs[kind].restore(&e.state, &e.State)
		e.State.Kind, e.State.ID = kind, e.State.ID|sim.ID(slot)
		if !sim.Internal.ValidEntity(world, &e.State) {
			return errImpossible
		}
		e.slotVersion = slotVersion{uint16(slot), e.State.ID.Generation(), s.Tick}
		e.updatedAt = s.Tick
		e.extrapolatedTo = s.Tick
		sim.Internal.Extrapolate(world, &e.State, 0)
		if kind == sim.Vehicle && listed && e.State.Position != was {
			s.Moving++
			s.MovingBits += start - r.Left()
		}
	}
	return nil
}

// extrapolate brings each entity to the snapshot's tick. It starts from the previous snapshot's copy where it can:
// that is nearer in time, and may hold a newer update than the baseline does.
func (s *Snapshot) extrapolate(world *sim.World, before []Entity) {
	for i := range s.Entities {
		e := &s.Entities[i]
		for len(before) > 0 && before[0].slot < e.slot {
			before = before[1:]
		}
		if len(before) > 0 && before[0].State.ID == e.State.ID && before[0].updatedAt.Since(e.updatedAt) >= 0 && before[0].extrapolatedTo.Since(e.extrapolatedTo) > 0 {
			e.State = before[0].State
			e.updatedAt = before[0].updatedAt
			e.extrapolatedTo = before[0].extrapolatedTo
		}
		if ticks := s.Tick.Since(e.extrapolatedTo); isExtrapolated(e.State.Kind) && ticks > 0 {
			sim.Internal.Extrapolate(world, &e.State, min(ticks, MaxAge))
		}
		e.extrapolatedTo = s.Tick
	}
}
