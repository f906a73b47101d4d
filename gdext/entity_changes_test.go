package gdext

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestOnlyWhatLooksDifferentIsReportedAndAPredictionIsHandedOn(t *testing.T) {
	wall := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Buildable, Health: 9}
	older, hurt := wall, wall
	older.Timer = 5
	hurt.Health = 8
	thrown := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+1, 1<<16-1), Kind: sim.Projectile}
	confirmed := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+7, 1), Kind: sim.Projectile, Position: geom.V(1, 0, 0)}
	far := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+8, 1), Kind: sim.Projectile, Position: geom.V(50, 0, 0)}

	var tracker entityTracker
	for _, step := range []struct {
		name     string
		entities []sim.Entity
		changed  []entityChange
		gone     []sim.ID
	}{
		{"both are new", []sim.Entity{wall, thrown}, []entityChange{{index: 0}, {index: 1}}, nil},
		{"a timer runs", []sim.Entity{thrown, older}, nil, nil},
		{"the server confirms", []sim.Entity{hurt, confirmed}, []entityChange{{index: 0}, {index: 1, replaces: thrown.ID}}, nil},
		{"only a prediction is replaced", []sim.Entity{thrown}, []entityChange{{index: 0}}, []sim.ID{wall.ID, confirmed.ID}},
		{"and only by something near", []sim.Entity{far}, []entityChange{{index: 0}}, []sim.ID{thrown.ID}},
	} {
		tracker.update(step.entities)
		if !slices.Equal(tracker.changed, step.changed) || !slices.Equal(tracker.gone, step.gone) {
			t.Errorf("%s: changed %v and gone %v, want %v and %v", step.name, tracker.changed, tracker.gone, step.changed, step.gone)
		}
	}
}
