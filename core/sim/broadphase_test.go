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
		f, maxAge := g.Newest(), 1+random.Below(sim.MaxRewind)
		var bullets []sim.Bullet
		for slot := range f.Players {
			viewTime := sim.ViewTime{Age: uint8(random.Below(maxAge + 1)), Span: uint8(random.Below(9)), Known: 1, Blend: uint16(random.Below(300))}
			if f.Players[slot].Alive() {
				bullets = append(bullets, sim.Bullet{Shooter: id(slot), Direction: geom.Direction(random.Angle(), random.Angle()/16-3000), ViewTime: viewTime})
			}
		}
		before := f.Hash()
		shots = g.world.AppendShots(shots[:0], f, bullets)
		if len(shots) != len(bullets) || f.Hash() != before {
			t.Fatalf("%d bullets gave %d shots, or changed the frame", len(bullets), len(shots))
		}
		for i, shot := range shots {
			if want := g.world.ShotByBruteForce(f, bullets[i]); shot != want {
				t.Fatalf("tick %d: %+v gives\n%+v, want\n%+v", f.Tick, bullets[i], shot, want)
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
	bullets := []sim.Bullet{{Shooter: id(9)}, {Shooter: id(0), Direction: fired.Direction}}
	if got := g.world.AppendShots(nil, g.Newest(), bullets); fired.Target != id(1) || !slices.Equal(got, []sim.Event{fired}) {
		t.Errorf("got %+v, want %+v", got, fired)
	}
}
