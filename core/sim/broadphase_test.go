package sim_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestNarrowingTheSearchLosesNoHit(t *testing.T) {
	g, tick := brawl(t, 3, 1)
	random := geom.Random(1)
	players := 0
	entities := 0
	var shots []sim.Event
	for range 400 {
		tick()
		f, oldest := g.Newest(), 1+random.Below(sim.MaxRewind)
		var rounds []sim.Bullet
		for slot := range f.Players {
			sight := sim.ViewTime{Age: uint8(random.Below(oldest + 1)), Span: uint8(random.Below(9)), Known: 1, Blend: uint16(random.Below(300))}
			if f.Players[slot].Alive() {
				rounds = append(rounds, sim.Bullet{Shooter: id(slot), Direction: geom.Direction(random.Angle(), random.Angle()/16-3000), ViewTime: sight})
			}
		}
		before := f.Hash()
		shots = sim.Internal.AppendShots(g.world, shots[:0], f, rounds)
		if len(shots) != len(rounds) || f.Hash() != before {
			t.Fatalf("%d rounds gave %d shots, or changed the frame", len(rounds), len(shots))
		}
		for i, shot := range shots {
			if want := g.world.ShotByBruteForce(f, rounds[i]); shot != want {
				t.Fatalf("tick %d: %+v gives\n%+v, want\n%+v", f.Tick, rounds[i], shot, want)
			}
			if !shot.Target.IsPlayer() {
				entities++
			} else if shot.Target != 0 {
				players++
			}
		}
	}
	if players < 500 || entities < 500 {
		t.Errorf("only %d shots met players, and %d entities", players, entities)
	}
}

func TestAShotThatIsOnlyFollowedIsTheShotThatIsFired(t *testing.T) {
	g := duel(t, nil)
	g.inputs[0].Buttons = sim.Fire
	events := g.tick()
	fired := events[slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == sim.Shot })]
	rounds := []sim.Bullet{{Shooter: id(9)}, {Shooter: id(0), Direction: fired.Direction}}
	if got := sim.Internal.AppendShots(g.world, nil, g.Newest(), rounds); fired.Target != id(1) || !slices.Equal(got, []sim.Event{fired}) {
		t.Errorf("got %+v, want %+v", got, fired)
	}
}
