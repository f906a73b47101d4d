package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

func TestAPlayerPushesUntilTheSnapshotThatShowsThemDead(t *testing.T) {
	for ticksBeforeDeath, wantPushed := range []bool{false, true} {
		g := duel(t, nil)
		g.add(2, sim.TeamB, v(5, 0, -20))
		g.run(10)
		for g.player(1).Alive() {
			g.fireAt(chest, present)
			for g.player(1).Alive() && g.player(0).CooldownTicks > 0 {
				g.tick()
			}
		}
		seen := g.Newest().Tick.Add(-ticksBeforeDeath)
		g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(2), Feet: v(0.3, 0, -20)}}
		g.run(5)
		g.inputs[2].ViewTime.Age = uint8(g.Newest().Tick.Since(seen) + 1)
		g.tick()
		if pushed := g.player(2).Velocity.X > 0; pushed != wantPushed {
			t.Errorf("seen %d ticks before the death, they give a velocity of %v", ticksBeforeDeath, g.player(2).Velocity)
		}
	}
}

func TestAShotMeetsAMoverWhereTheShooterHasBlockedIt(t *testing.T) {
	g := duel(t, func(s *scene.Scene) {
		s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-1, 3, -1), v(1, 3.2, 1)), Travel: v(0, -3, 0), Seconds: 2}}
	})
	g.commands = []sim.Command{{Kind: sim.Switch, Entity: g.Newest().Entities[0].ID, Open: true}}
	g.tick()
	for range sim.TickRate * 2 {
		if g.Newest().Entities[0].Open {
			g.tick()
		}
	}
	if g.Newest().Entities[0].Open {
		t.Fatal("the lift did not turn back")
	}
	// From a snapshot of before it turned back, it would have come down to the shooter's eyes.
	g.run(9)
	if got := g.fireAt(chest, sim.ViewTime{Age: 18, Span: 3, Known: 6}); got != id(1) {
		t.Errorf("hit %x", got)
	}
}
