package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

var (
	chest      = v(0, 1.2, -20)
	present    = sim.ViewTime{}
	longBefore = sim.ViewTime{Age: 36, Span: 3, Blend: 100}
)

func TestAShotMeetsTheStanceThatWasSeen(t *testing.T) {
	for viewTime, want := range map[sim.ViewTime]sim.ID{present: 0, longBefore: id(1)} {
		g := duel(t, nil)
		g.inputs[1].Buttons = sim.Prone
		g.run(20)
		if g.fireAt(chest, viewTime) != want {
			t.Errorf("%+v did not hit %x", viewTime, want)
		}
	}
}

func TestAShotMeetsADoorWhereItWasSeen(t *testing.T) {
	known, unaware := longBefore, longBefore
	known.Known = 15
	unaware.Known = 3
	for name, c := range map[string]struct {
		z        float32
		closing  bool
		viewTime sim.ViewTime
		stopped  bool
	}{
		"far, open now":                {-15, false, present, false},
		"far, seen shut":               {-15, false, known, true},
		"far, shut now":                {-15, true, present, true},
		"far, seen open":               {-15, true, known, false},
		"near, predicted open":         {-3, false, known, false},
		"near, not known to open":      {-3, false, unaware, true},
		"near, predicted shut":         {-3, true, known, true},
		"near, not known to have shut": {-3, true, unaware, false},
	} {
		g := duel(t, func(s *scene.Scene) {
			s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-1, 0, c.z-0.1), v(1, 2, c.z)), Travel: v(3, 0, 0), Seconds: 0.3}}
		})
		door := g.Newest().Entities[0].ID
		for _, open := range []bool{c.closing, !c.closing} {
			g.run(60)
			g.commands = []sim.Command{{Kind: sim.Switch, Entity: door, Open: open}}
		}
		g.run(25)
		if got := g.fireAt(chest, c.viewTime); got != map[bool]sim.ID{true: door, false: id(1)}[c.stopped] {
			t.Errorf("%s: hit %x", name, got)
		}
	}
}

func TestAShotMeetsAVehicleAndLeavesASeatWhereTheyWereSeen(t *testing.T) {
	g := duel(t, func(s *scene.Scene) {
		s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(-20, 0, -10), Yaw: geom.Degrees(-90)}}
	})
	for slot := 2; slot <= 3; slot++ {
		g.add(slot, sim.TeamB, v(-20, 0.5, -11.8))
		g.run(30)
		g.use(slot)
	}
	g.inputs[2].Forward = sim.MaxAxis
	g.run(140)
	past := g.At(g.Newest().Tick - 29)
	viewTime := sim.ViewTime{Age: 30}
	was := past.Entities[0]
	if moved := g.car(0).Position.Sub(was.Position).Length(); moved < 4 {
		t.Fatalf("the jeep moved %v m", moved)
	}
	g.inputs[3] = sim.Input{Buttons: sim.Fire, ViewTime: viewTime}
	yaw, pitch := geom.Aim(was.Position.Sub(g.world.Eye(g.player(0))))
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: yaw, Pitch: pitch, ViewTime: viewTime}
	shots := g.tick()
	if shots[0].Target != was.ID || shots[1].From.Sub(g.world.Eye(&past.Players[3])).Length() > 0.02 {
		t.Errorf("%+v, with the jeep at %v", shots, was.Position)
	}
	g.inputs[0] = sim.Input{}
	g.inputs[3] = sim.Input{}
	g.run(10)
	if g.fireAt(was.Position, present) != 0 {
		t.Error("it was hit in the present too")
	}
}

func TestWhatOthersBuiltSinceTheViewTimeStopsNoShot(t *testing.T) {
	for _, c := range []struct {
		builder sim.ID
		age     uint8
		stopped bool
	}{{id(1), 0, true}, {id(1), 10, true}, {id(1), 11, false}, {id(0), 30, true}} {
		g := duel(t, nil)
		g.commands = []sim.Command{{Kind: sim.Place, What: sim.Buildable, Player: c.builder, Feet: v(0, 0.6, -10)}}
		g.run(10)
		if (g.fireAt(chest, sim.ViewTime{Age: c.age}) != id(1)) != c.stopped {
			t.Errorf("%+v", c)
		}
	}
}

func TestAClaimedTargetPassesOtherPlayersButNoWallAndMakesNoMissAHit(t *testing.T) {
	for name, c := range map[string]struct {
		wall    bool
		aim     geom.Vec3
		claimed uint16
		want    sim.ID
	}{
		"no claim": {false, chest, 0, id(2)}, "claim": {false, chest, 2, id(1)}, "no such slot": {false, chest, 999, id(2)},
		"wall": {true, chest, 2, id(2)}, "miss": {false, v(3, 1.2, -20), 2, 0},
	} {
		g := duel(t, func(s *scene.Scene) {
			if c.wall {
				s.Wall(v(-5, 0, -15), v(5, 0, -15), 3)
			}
		})
		g.add(2, sim.TeamB, v(0, 0, -10))
		g.run(10)
		if g.fireAt(c.aim, sim.ViewTime{Age: 3, ClaimedTarget: c.claimed}) != c.want {
			t.Errorf("%s did not hit %x", name, c.want)
		}
	}
}

func TestAViewTimeExtrapolatesOnlySoFarAndNeverIntoTheFuture(t *testing.T) {
	for claimed, want := range map[sim.ViewTime]uint16{
		{Age: 20, Span: 3, Blend: 500}: 500, {Age: 20, Span: 3, Blend: 60000}: 3 * sim.FullBlend,
		{Age: 6, Span: 3, Blend: 60000}: 2 * sim.FullBlend, {Age: 20, Blend: 500}: 0,
	} {
		if got := claimed.Clamped().Blend; got != want {
			t.Errorf("%+v has a blend of %d", claimed, got)
		}
	}
}
