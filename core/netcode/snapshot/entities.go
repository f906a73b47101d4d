package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// There may be thousands of entities, so a snapshot mentions only those that came, went or changed,
// and only as many as fit. The client keeps the rest as it last heard of them.

// A Entity is an entity in a Picture.
type Entity struct {
	// State holds the fields that clients see, coasted to the picture's tick.
	State sim.Entity
	// heard is the tick of the news that Entity rests on, and coasted the one that it stands at.
	heard, coasted sim.Tick
	// entry and state are the baseline that the server knows the client to have.
	entry
	state state
}

// ageOf is age for an entity. A structure does not move, so its baseline is never too old.
func (e entry) ageOf(kind sim.EntityKind, now sim.Tick) int {
	if stands(kind) {
		return 1
	}
	return e.age(now)
}

func (p *Snapshot) readEntityList(r *bitio.Reader, old []Entity) error {
	for step := r.Uint(0); step != 0; step = r.Uint(0) {
		if step > uint32(len(old)) {
			return errSlot
		}
		p.Entities = append(p.Entities, old[:step-1]...)
		old = old[step:]
	}
	p.Entities = append(p.Entities, old...)
	return nil
}

func (p *Snapshot) searchThing(slot int) (int, bool) {
	low, high := 0, len(p.Entities)
	for low < high {
		if middle := (low + high) / 2; int(p.Entities[middle].slot) < slot {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(p.Entities) && int(p.Entities[low].slot) == slot
}

func (p *Snapshot) readEntities(r *bitio.Reader, world *sim.World) error {
	first := uint32(sim.FirstEntitySlot)
	for start, step := r.Left(), r.Uint(0); step != 0; start, step = r.Left(), r.Uint(0) {
		if step > sim.FirstEntitySlot+sim.EntitySlots-first {
			return errSlot
		}
		first += step
		slot, kind := int(first-1), sim.EntityKind(r.Bits(kindBits))
		at, listed := p.searchThing(slot)
		if !listed {
			p.Entities = slices.Insert(p.Entities, at, Entity{})
		}
		t := &p.Entities[at]
		base := blank
		age := 0
		if kind == 0 {
			kind, age = t.State.Kind, t.ageOf(t.State.Kind, p.Tick)
			if age > 0 {
				base = t.state
			}
		}
		if kind >= sim.EntityKinds {
			return errImpossible
		}
		if err := entityCodecs[kind].read(r, &base, &t.state, age); err != nil {
			return err
		}
		was := t.State.Position
		entityCodecs[kind].restore(&t.state, &t.State)
		t.State.Kind, t.State.ID = kind, t.State.ID|sim.ID(slot)
		if !sim.Internal.ValidEntity(world, &t.State) {
			return errImpossible
		}
		t.entry = entry{uint16(slot), t.State.ID.Generation(), p.Tick}
		t.heard = p.Tick
		t.coasted = p.Tick
		sim.Internal.Extrapolate(world, &t.State, 0)
		if kind == sim.Vehicle && listed && t.State.Position != was {
			p.Moving, p.MovingBits = p.Moving+1, p.MovingBits+start-r.Left()
		}
	}
	return nil
}

// coast brings each thing to the picture's tick. The picture before may have had newer news than
// the baseline, of which the server does not know yet, and is less far to coast from.
func (p *Snapshot) coast(world *sim.World, before []Entity) {
	for i := range p.Entities {
		t := &p.Entities[i]
		for len(before) > 0 && before[0].slot < t.slot {
			before = before[1:]
		}
		if len(before) > 0 && before[0].State.ID == t.State.ID && before[0].heard.Since(t.heard) >= 0 && before[0].coasted.Since(t.coasted) > 0 {
			t.State = before[0].State
			t.heard = before[0].heard
			t.coasted = before[0].coasted
		}
		if ticks := p.Tick.Since(t.coasted); coasts(t.State.Kind) && ticks > 0 {
			sim.Internal.Extrapolate(world, &t.State, min(ticks, MaxAge))
		}
		t.coasted = p.Tick
	}
}
