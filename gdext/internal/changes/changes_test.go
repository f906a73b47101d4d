package changes_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/changes"
)

func TestOnlyWhatLooksDifferentIsReportedAndAPredictionIsHandedOn(t *testing.T) {
	wall := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Buildable, Health: 9}
	older, hurt := wall, wall
	older.Timer = 5
	hurt.Health = 8
	thrown := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+1, 1<<16-1), Kind: sim.Projectile}
	confirmed := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+7, 1), Kind: sim.Projectile, Position: geom.V(1, 0, 0)}
	far := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot+8, 1), Kind: sim.Projectile, Position: geom.V(50, 0, 0)}

	var tracker changes.Tracker
	for _, step := range []struct {
		name     string
		entities []sim.Entity
		changed  []changes.Change
		gone     []sim.ID
	}{
		{"both are new", []sim.Entity{wall, thrown}, []changes.Change{{Index: 0}, {Index: 1}}, nil},
		{"a timer runs", []sim.Entity{thrown, older}, nil, nil},
		{"the server confirms", []sim.Entity{hurt, confirmed}, []changes.Change{{Index: 0}, {Index: 1, Replaces: thrown.ID}}, nil},
		{"only a prediction is replaced", []sim.Entity{thrown}, []changes.Change{{Index: 0}}, []sim.ID{wall.ID, confirmed.ID}},
		{"and only by something near", []sim.Entity{far}, []changes.Change{{Index: 0}}, []sim.ID{thrown.ID}},
	} {
		tracker.Update(step.entities)
		if !slices.Equal(tracker.Changed, step.changed) || !slices.Equal(tracker.Gone, step.gone) {
			t.Errorf("%s: changed %v and gone %v, want %v and %v", step.name, tracker.Changed, tracker.Gone, step.changed, step.gone)
		}
	}
}
