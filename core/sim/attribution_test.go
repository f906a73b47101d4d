package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// bailOut has slot 0 drive down -Z and jump out at a point, and returns the events from then on.
func (g *match) bailOut(atZ float32) []sim.Event {
	g.inputs[0].Forward = sim.MaxAxis
	for g.car(0).Position.Z > atZ {
		g.tick()
	}
	g.inputs[0] = sim.Input{Buttons: sim.Use}
	return g.run(3 * sim.TickRate)
}

// requireDriversDoing checks that damage is attributed to the driver, slot 0: slot 1 is unhurt as their teammate, or
// hurt by them as an enemy.
func requireDriversDoing(t *testing.T, team sim.Team, events []sim.Event) {
	t.Helper()
	var hit sim.Event
	for _, e := range events {
		if e.Kind == sim.Hit && e.Target == id(1) {
			hit = e
		}
	}
	if team == sim.TeamA && hit.Kind != 0 || team == sim.TeamB && hit.Actor != id(0) {
		t.Errorf("the hit on a player of team %d: %+v", team, hit)
	}
}

func TestAnEmptyVehicleIsItsLastDriversUntilItRests(t *testing.T) {
	for _, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		var s scene.Scene
		s.Floor(400, 100)
		g := driving(t, &s, "jeep")
		g.add(1, team, v(0, 0, -80))
		requireDriversDoing(t, team, g.bailOut(-73))
		g.run(10 * sim.TickRate)
		if car := g.car(0); !car.Resting || car.Owner != 0 || car.Team != sim.NoTeam {
			t.Errorf("in the end it is %+v", *car)
		}
	}
}

func TestARammedVehicleIsTheRammersUntilItRests(t *testing.T) {
	for _, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		var s scene.Scene
		s.Floor(400, 100)
		g := driving(t, &s, "truck", level.VehicleSpawn{Vehicle: "jeep", Ground: v(0, 0, -120)})
		g.add(1, team, v(0, 0, -123))
		g.inputs[0].Forward = sim.MaxAxis
		requireDriversDoing(t, team, g.run(11*sim.TickRate))
	}
}

func TestTheBlastOfACrashIsTheLastDrivers(t *testing.T) {
	for _, team := range []sim.Team{sim.TeamA, sim.TeamB} {
		var s scene.Scene
		s.Floor(400, 100)
		s.Box(v(-20, 0, -82), v(20, 5, -80))
		g := driving(t, &s, "jeep")
		g.add(1, team, v(2.5, 0, -78.5))
		g.commands = append(g.commands, sim.Command{Kind: sim.Damage, Entity: g.car(0).ID, Amount: g.car(0).Health - 1})
		events := g.bailOut(-70)
		if first(events, sim.Exploded).Kind == 0 {
			t.Fatal("the jeep did not explode")
		}
		requireDriversDoing(t, team, events)
	}
}

func TestAVehicleThatABlastThrowsIsTheThrowersAndCanStillBeShotByThem(t *testing.T) {
	var s scene.Scene
	s.Floor(400, 100)
	s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "truck", Ground: v(0, 0, -20)}}
	g := alone(t, &s, geom.Vec3{})
	g.run(90)
	g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: 1, Player: id(0), Team: sim.TeamA, Feet: v(2.5, 0.3, -20), Velocity: v(0, -50, 0)})
	g.run(2)
	hurt := *g.car(0)
	g.pull(hurt.Position)
	if hurt.Owner != id(0) || g.car(0).Health >= hurt.Health {
		t.Errorf("after the blast it was %+v, and a bullet left it %d health", hurt, g.car(0).Health)
	}
}
