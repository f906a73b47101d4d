package client

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestOneViewFollowsOnlySoManySlowRounds(t *testing.T) {
	const shooters, flightTicks = 20, rules.MaxFlightS * sim.TickRate
	r := rules.Default()
	r.Weapons[0].Pellets = 32
	r.Weapons[0].DropMps2 = 0
	r.Weapons[0].MuzzleSpeedMps = r.Weapons[0].RangeM / rules.MaxFlightS
	plain := gametest.New(t, game.New("plain"))
	m := gametest.On(t, game.New("plain"), plain.World.Level(), r, 1)
	for range 1 + shooters {
		m.Input(m.Add(sim.TeamA, geom.Vec3{})).Pitch = geom.Degrees(30)
	}
	m.Run(1)
	var drawn drawnFrame
	var tracker tracerTracker
	var events eventQueue
	drawn.view.Fill(m.World, m.Frame, 0)
	for view := range 3 {
		drawn.count++
		for slot := range drawn.shots {
			drawn.shots[slot]++
		}
		tracker.update(m.World, &drawn, &events)
		counts := map[EventKind]int{}
		for _, e := range events.take() {
			counts[e.Kind]++
		}
		if view > 0 && (counts[Shot] != shooters || counts[Tracer] != maxPreviewLegs/flightTicks+1) {
			t.Errorf("view %d has %d shots and %d tracers", view, counts[Shot], counts[Tracer])
		}
	}
}
