// Package changes finds what became of the entities between two rendered frames, so that scripts
// spend no time on those that stand still. It makes no call into Godot.
package changes

import (
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// sameThingM is how far from its prediction a confirmed entity may be, and still be taken for it.
const sameThingM = 5

// A Change is an entity that is new, or looks different.
type Change struct {
	// Index is its place in what Update was given.
	Index int
	// Replaces is the id under which the same thing was predicted until now, or zero.
	Replaces sim.ID
}

// A Tracker compares each frame's entities with the last's. The zero value has seen none.
type Tracker struct {
	Changed []Change
	// Gone leaves out those that a Change replaces.
	Gone []sim.ID

	known map[sim.ID]*sighting
	frame uint64
	// arrived indexes Changed.
	arrived []int
}

type sighting struct {
	entity sim.Entity
	frame  uint64
}

// Update fills Changed and Gone, which are valid until the next call.
func (t *Tracker) Update(entities []sim.Entity) {
	if t.known == nil {
		t.known = map[sim.ID]*sighting{}
	}
	t.frame++
	t.Changed = t.Changed[:0]
	t.Gone = t.Gone[:0]
	t.arrived = t.arrived[:0]
	for i := range entities {
		e := &entities[i]
		last := t.known[e.ID]
		switch {
		case last == nil:
			last = &sighting{}
			t.known[e.ID] = last
			t.arrived = append(t.arrived, len(t.Changed))
			fallthrough
		case !looksTheSame(&last.entity, e):
			t.Changed, last.entity = append(t.Changed, Change{Index: i}), *e
		}
		last.frame = t.frame
	}
	if len(t.known) == len(entities) {
		return
	}
	for id, last := range t.known {
		if last.frame != t.frame {
			delete(t.known, id)
			if !id.Provisional() || !t.hand(&last.entity, entities) {
				t.Gone = append(t.Gone, id)
			}
		}
	}
	slices.Sort(t.Gone)
}

// hand passes a prediction on to the nearest new entity that could be it, and reports whether any could.
func (t *Tracker) hand(predicted *sim.Entity, entities []sim.Entity) bool {
	var heir *Change
	nearestM := float32(sameThingM)
	for _, i := range t.arrived {
		change := &t.Changed[i]
		e := &entities[change.Index]
		if distance := e.Position.Sub(predicted.Position).Length(); change.Replaces == 0 && distance < nearestM &&
			e.Kind == predicted.Kind && e.Variant == predicted.Variant && e.Team == predicted.Team {
			heir, nearestM = change, distance
		}
	}
	if heir != nil {
		heir.Replaces = predicted.ID
	}
	return heir != nil
}

func looksTheSame(a, b *sim.Entity) bool {
	return a.Position == b.Position && a.Rotation == b.Rotation && a.Velocity == b.Velocity && a.Health == b.Health && a.Team == b.Team
}
