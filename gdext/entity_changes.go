package gdext

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// samePredictionM is how far a confirmed entity may be from a predicted one, and still replace it.
const samePredictionM = 5

// An entityChange is an entity that is new, or looks different.
type entityChange struct {
	// index is into the entities that update was given.
	index int
	// replaces is the provisional id under which the entity was predicted until now, or zero.
	replaces sim.ID
}

// An entityTracker finds which entities changed between two rendered frames, so that scripts spend no time on those
// that stand still. The zero value is ready.
type entityTracker struct {
	changed []entityChange
	// gone leaves out the predictions that a changed entity replaces.
	gone []sim.ID
	// departed has the last state of each of those, in any order.
	departed []sim.Entity

	known map[sim.ID]*trackedEntity
	frame uint64
	// arrived has the indices in changed of the new entities.
	arrived []int
}

type trackedEntity struct {
	entity sim.Entity
	frame  uint64
}

// update fills changed, gone and departed, which are valid until the next call.
func (t *entityTracker) update(entities []sim.Entity) {
	if t.known == nil {
		t.known = map[sim.ID]*trackedEntity{}
	}
	t.frame++
	t.changed = t.changed[:0]
	t.gone = t.gone[:0]
	t.departed = t.departed[:0]
	t.arrived = t.arrived[:0]
	for i := range entities {
		e := &entities[i]
		last := t.known[e.ID]
		switch {
		case last == nil:
			last = &trackedEntity{}
			t.known[e.ID] = last
			t.arrived = append(t.arrived, len(t.changed))
			fallthrough
		case !looksTheSame(&last.entity, e):
			t.changed = append(t.changed, entityChange{index: i})
			last.entity = *e
		}
		last.entity.Words = e.Words
		last.frame = t.frame
	}
	if len(t.known) == len(entities) {
		return
	}
	for id, last := range t.known {
		if last.frame != t.frame {
			delete(t.known, id)
			if !id.Provisional() || !t.replacePrediction(&last.entity, entities) {
				t.gone = append(t.gone, id)
				t.departed = append(t.departed, last.entity)
			}
		}
	}
	slices.Sort(t.gone)
}

func (t *entityTracker) row(row int) (entityChange, error) {
	if row < 0 || row >= len(t.changed) {
		return entityChange{}, fmt.Errorf("there is no row %d of %d", row, len(t.changed))
	}
	return t.changed[row], nil
}

// replacePrediction lets the nearest matching new entity take a predicted one's place, and reports whether there
// was one.
func (t *entityTracker) replacePrediction(predicted *sim.Entity, entities []sim.Entity) bool {
	var nearest *entityChange
	nearestM := float32(samePredictionM)
	for _, i := range t.arrived {
		change := &t.changed[i]
		e := &entities[change.index]
		if distance := e.Position.Sub(predicted.Position).Length(); change.replaces == 0 && distance < nearestM &&
			e.Kind == predicted.Kind && e.Variant == predicted.Variant && e.Team == predicted.Team &&
			(e.Team != sim.Solo || e.Owner == predicted.Owner) {
			nearest, nearestM = change, distance
		}
	}
	if nearest != nil {
		nearest.replaces = predicted.ID
	}
	return nearest != nil
}

func looksTheSame(a, b *sim.Entity) bool {
	return a.Position == b.Position && a.Rotation == b.Rotation && a.Velocity == b.Velocity && a.Health == b.Health &&
		a.Team == b.Team && a.Owner == b.Owner && (a.Kind != sim.Vehicle || isWorkedTheSame(a, b))
}

// isWorkedTheSame compares what the riders of two states of a vehicle do. Its first words are the aims of its turrets.
func isWorkedTheSame(a, b *sim.Entity) bool {
	return a.Throttle == b.Throttle && a.Seats == b.Seats && slices.Equal(a.Words[:rules.MaxTurrets], b.Words[:rules.MaxTurrets])
}
