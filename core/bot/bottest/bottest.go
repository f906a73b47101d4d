// Package bottest watches a match for what should not happen to bots: falling to their death, and getting stuck.
package bottest

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// A player is stuck who stays within stuckM of one point for stuckTicks, on foot or in a seat, unless they are
	// downed or giving first aid.
	stuckM, stuckTicks = 1, 10 * sim.TickRate
	// maxFallPercent of deaths may be falls.
	maxFallPercent = 2
)

// A Watcher counts the mishaps of one match.
type Watcher struct {
	Deaths int
	// Falls and Stuck say where each happened.
	Falls, Stuck []string
	// Human is a player to leave out, or zero.
	Human sim.ID

	aid    library.Aid
	tracks [sim.MaxPlayers]track
}

// A track is one player's recent past.
type track struct {
	// The player has been near anchor since anchorAge.
	anchor    geom.Vec3
	anchorAge uint32
	// ground is where they last stood, or sat in a vehicle that was not falling.
	ground footing
}

type footing struct {
	feet    geom.Vec3
	age     uint32
	vehicle sim.ID
}

// NewWatcher returns a watcher for a match in a world.
func NewWatcher(world *sim.World) *Watcher { return &Watcher{aid: library.AidOf(world.Declaration())} }

// Observe takes each frame of the match in turn, with the events that led to it.
func (w *Watcher) Observe(f *sim.Frame, events []sim.Event) {
	for i := range events {
		e := &events[i]
		if e.Kind != sim.Killed || e.Target == w.Human {
			continue
		}
		w.Deaths++
		if e.Cause == sim.ByFall {
			at := w.tracks[e.Target.Slot()].ground
			w.Falls = append(w.Falls, fmt.Sprintf("slot %d fell from %.1f at tick %d, vehicle %d", e.Target.Slot(), at.feet, at.age, at.vehicle))
		}
	}
	for slot := range f.Players {
		p, t := &f.Players[slot], &w.tracks[slot]
		if p.Alive() && (p.Grounded || p.Vehicle != 0 && p.Feet.Y > t.ground.feet.Y-0.05) {
			t.ground = footing{p.Feet, f.Age, p.Vehicle}
		}
		givesAid := p.WeaponBlocked && p.Held&(w.aid.ReviveButton|w.aid.BandageButton) != 0
		switch {
		case !p.Alive() || w.aid.IsDowned(p) || givesAid || f.ID(slot) == w.Human || p.Feet.Sub(t.anchor).Length() > stuckM:
			t.anchor = p.Feet
			t.anchorAge = f.Age
		case f.Age-t.anchorAge == stuckTicks:
			w.Stuck = append(w.Stuck, fmt.Sprintf("slot %d was stuck at %.1f at tick %d, vehicle %d", slot, p.Feet, f.Age, p.Vehicle))
		}
	}
}

// Check fails a test if no one died, if too many deaths were falls, or if anyone was stuck.
func (w *Watcher) Check(t testing.TB) {
	t.Helper()
	t.Logf("%d deaths, %d falls, %d stuck", w.Deaths, len(w.Falls), len(w.Stuck))
	for _, line := range append(w.Falls[:len(w.Falls):len(w.Falls)], w.Stuck...) {
		t.Log(line)
	}
	if 100*len(w.Falls) >= maxFallPercent*w.Deaths || len(w.Stuck) > 0 {
		t.Errorf("there must be deaths, under %d%% of them falls, and no one stuck", maxFallPercent)
	}
}
