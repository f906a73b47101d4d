package examples_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestADashThrowsThePlayerForwardOnceUntilItHasRecharged(t *testing.T) {
	m := gametest.New(t, examples.Game)
	id := m.Add(sim.TeamA, geom.Vec3{})
	var events []sim.Event
	for range 25 {
		events = slices.Concat(events, m.Press(id, m.Button("dash")), m.Run(3))
	}
	if z := m.Player(id).Feet.Z; len(m.Named(events, "dashed")) != 1 || z > -2 || z < -3 {
		t.Errorf("dashed to z = %v, with %+v", z, events)
	}
	m.Run(30)
	if len(m.Named(m.Press(id, m.Button("dash")), "dashed")) != 1 {
		t.Error("the dash has not recharged")
	}
}

func TestABlowLandsAfterItsWindUpOnWhereTheTargetWasSeen(t *testing.T) {
	for age, wantHealth := range map[uint8]uint8{1: 100, 30: 45} {
		m := gametest.New(t, examples.Game)
		me, target := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamB, geom.V(0, 0, -1.5))
		m.Run(30)
		m.Input(target).Right = sim.MaxAxis
		m.Run(20)
		*m.Input(me) = sim.Input{Pitch: geom.Degrees(-20), ViewTime: sim.ViewTime{Age: age}}
		m.Press(me, m.Button("melee"))
		m.Input(me).Buttons = sim.Fire
		m.Run(9)
		if m.Player(target).Health != wantHealth || m.Player(me).Shots != 0 {
			t.Errorf("seen %d ticks ago, the target has %d; %d shots were fired", age, m.Player(target).Health, m.Player(me).Shots)
		}
	}
}

func TestAMineSparesItsTeamAndKillsAnEnemyOnceItIsArmed(t *testing.T) {
	m := gametest.New(t, examples.Game)
	layer, friend := m.Add(3, geom.Vec3{}), m.Add(3, geom.V(0.8, 0, 0))
	enemy := m.Add(sim.TeamA, geom.V(0, 0, 15))
	m.Press(layer, m.Button("lay_mine"))
	m.Input(layer).Forward = sim.MaxAxis
	m.Run(180)
	if len(m.Frame.Entities) != 1 {
		t.Fatalf("%+v", m.Frame.Entities)
	}
	m.Input(enemy).Forward = sim.MaxAxis
	events := m.Run(300)
	killed := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == sim.Killed && e.Actor == layer && e.Target == enemy })
	if killed < 0 || m.Player(friend).Health != 100 || len(m.Frame.Entities) != 0 {
		t.Errorf("%+v", events)
	}
}

// brawl returns a match of four teams in a crowd, and a function that plays one tick of random inputs.
func brawl(t *testing.T, workers int) (*gametest.Match, func() []sim.Event) {
	m := gametest.On(t, examples.Game, gametest.New(t, nil).World.Level(), rules.Default(), workers)
	random := geom.Random(1)
	spot := func() geom.Vec3 { return geom.V(random.Between(-15, 15), 0, random.Between(-15, 15)) }
	for slot := range sim.DefaultPlayers {
		m.Add(sim.Team(1+slot%4), spot())
	}
	buttons := m.World.Buttons() &^ sim.Fire
	return m, func() []sim.Event {
		for slot := range m.Frame.Players {
			id := m.Frame.ID(slot)
			if random.Below(10) == 0 {
				pressed := random.Uint64()
				pressed &= random.Uint64() // one button in four
				*m.Input(id) = sim.Input{
					Buttons: sim.Buttons(pressed) & buttons, Forward: int8(random.Uint64()), Yaw: random.Angle(),
					ViewTime: sim.ViewTime{Age: uint8(random.Below(30)), Span: uint8(random.Below(5)), Blend: uint16(random.Below(400))},
				}
			}
			if !m.Player(id).Alive() {
				m.Commands = append(m.Commands, sim.Command{Kind: sim.Spawn, Player: id, Feet: spot()})
			}
		}
		return m.Tick()
	}
}

func TestAnyNumberOfWorkersGivesTheSameMatch(t *testing.T) {
	one, tickOne := brawl(t, 1)
	many, tickMany := brawl(t, 8)
	happened := map[sim.EventKind]bool{}
	for tick := range 600 {
		events := tickOne()
		if !slices.Equal(events, tickMany()) || one.Frame.Hash() != many.Frame.Hash() {
			t.Fatalf("tick %d differs", tick)
		}
		for _, e := range events {
			happened[e.Kind] = true
		}
	}
	if !happened[sim.Exploded] || !happened[sim.Killed] || len(happened) != 4+len(one.World.Declaration().Events) {
		t.Errorf("only these happened: %v", happened)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	_, tick := brawl(t, 1)
	for range 900 {
		tick()
	}
	if allocations := testing.AllocsPerRun(1, func() {
		for range 200 {
			tick()
		}
	}); allocations != 0 {
		t.Errorf("200 ticks allocate %v times", allocations)
	}
}
