package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// There may be thousands of entities, so a snapshot mentions only those that came, went or changed,
// and only as many as fit. The client keeps the rest as it last received them.

// An Entity is an entity in a Snapshot.
type Entity struct {
	// State holds the fields that this client may know, extrapolated to the snapshot's tick.
	State sim.Entity
	// Exact is set for an entity of a game's kind that this client may predict. Its State is then not quantized, so
	// whoever interpolates it takes sim.Internal.SeenEntity of it, which is the pose that lag compensation rewinds to.
	Exact    bool
	audience audience
	// updatedAt is the tick of the last update from the server, and extrapolatedTo the tick that State is at.
	updatedAt, extrapolatedTo sim.Tick
	// slotVersion and state are the baseline that the server knows the client to have.
	slotVersion
	state entityState
}

func (s *Snapshot) readEntityList(r *reader, old []Entity) error {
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

func (s *Snapshot) readEntities(r *reader, t *tables, world *sim.World) error {
	first := uint32(sim.FirstEntitySlot)
	for start, step := r.Left(), r.Uint(0); step != 0; start, step = r.Left(), r.Uint(0) {
		if step > sim.FirstEntitySlot+sim.EntitySlots-first {
			return errSlot
		}
		first += step
		slot := int(first - 1)
		at, listed := s.searchEntity(slot)
		if !listed {
			s.Entities = slices.Insert(s.Entities, at, Entity{})
		}
		e := &s.Entities[at]
		was := e.State.Position
		if err := e.read(r, t, s.Tick); err != nil {
			return err
		}
		r.begin(Lists)
		e.State.ID |= sim.ID(slot)
		if !sim.Internal.ValidEntity(world, &e.State) {
			return errImpossible
		}
		e.slotVersion = slotVersion{uint16(slot), e.State.ID.Generation(), s.Tick}
		e.updatedAt = s.Tick
		e.extrapolatedTo = s.Tick
		sim.Internal.Extrapolate(world, &e.State, 0)
		if e.State.Kind == sim.Vehicle && listed && e.State.Position != was {
			s.Moving++
			s.MovingBits += start - r.Left()
		}
	}
	return nil
}

// read applies what DeltaCache.entityDelta wrote.
func (e *Entity) read(r *reader, t *tables, now sim.Tick) error {
	kind := sim.EntityKind(r.Bits(t.kindBits))
	whole := kind != 0
	if !whole {
		kind = e.State.Kind
	}
	k := &t.kinds[kind]
	if k.traits == nil {
		return errImpossible
	}
	r.subject = k.traits.Name
	if whole {
		e.audience = toAll
		if k.byAudience && r.Bool() {
			e.audience = toTeam + audience(r.Bits(1))
		}
	}
	format := &k.formats[e.audience]
	age := 1
	if format.timed {
		age = e.age(now)
	}
	if whole || age == 0 {
		age = 0
		e.state = entityState{}
		copy(e.state.words[:], format.words.initial)
	}
	base := e.state.columns
	m, err := format.columns.read(r, &base, &e.state.columns, age)
	switch {
	case m == hasWords:
		err = format.words.read(r, e.state.words[:])
	case m != 0:
		err = errField
	}
	format.columns.restore(&e.state.columns, &e.State)
	format.words.restore(e.State.Words[:], e.state.words[:])
	e.State.Kind = kind
	e.Exact = format.exact
	if k.byAudience && k.traits.Motion == decl.Static {
		e.State.Resting = true
	}
	if e.Exact && k.countsDown(&e.State) {
		e.State.Timer -= uint32(now)
	}
	return err
}

// extrapolate brings each entity to the snapshot's tick. It starts from the previous snapshot's copy where it can:
// that is nearer in time, and may hold a newer update than the baseline does.
func (s *Snapshot) extrapolate(t *tables, world *sim.World, before []Entity) {
	for i := range s.Entities {
		e := &s.Entities[i]
		for len(before) > 0 && before[0].slot < e.slot {
			before = before[1:]
		}
		if len(before) > 0 && before[0].supersedes(e) {
			e.State = before[0].State
			e.updatedAt = before[0].updatedAt
			e.extrapolatedTo = before[0].extrapolatedTo
		}
		switch k, ticks := &t.kinds[e.State.Kind], s.Tick.Since(e.extrapolatedTo); {
		case ticks <= 0:
		case k.extrapolated:
			sim.Internal.Extrapolate(world, &e.State, min(ticks, MaxAge))
		case e.Exact && k.countsDown(&e.State):
			e.State.Timer -= min(e.State.Timer, uint32(ticks))
		}
		e.extrapolatedTo = s.Tick
	}
}

// supersedes reports whether e is a later copy of the same entity, for the same audience. The server does not resend
// an entity whose audience has changed and then changed back.
func (e *Entity) supersedes(other *Entity) bool {
	same := e.State.ID == other.State.ID && e.State.Kind == other.State.Kind && e.audience == other.audience
	return same && e.updatedAt.Since(other.updatedAt) >= 0 && e.extrapolatedTo.Since(other.extrapolatedTo) > 0
}
