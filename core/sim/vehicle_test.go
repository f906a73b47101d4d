package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// driving has slot 0 at the wheel of a vehicle at the scene's origin, facing -Z.
func driving(t *testing.T, s *scene.Scene, vehicle string, others ...level.VehicleSpawn) *match {
	t.Helper()
	s.Fixtures.Vehicles = append([]level.VehicleSpawn{{Vehicle: vehicle, Ground: s.Origin, Yaw: s.Yaw}}, others...)
	g := alone(t, s, v(-1.8, 0.5, 0))
	g.run(90)
	g.use(0)
	if !g.player(0).Driving() {
		t.Fatalf("could not board %+v", *g.car(0))
	}
	return g
}

func (g *match) car(i int) *sim.Entity { return &g.entities(sim.Vehicle)[i] }

func upright(e *sim.Entity) float32 { return e.Pose().Y.Y }

func TestAVehicleDrivesSteersBrakesReversesAndRests(t *testing.T) {
	for i, name := range []string{"jeep", "truck"} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(400, 100)
			g := driving(t, s, name)
			top := g.world.Rules().Vehicles[i].TopSpeedMps
			g.inputs[0].Forward = 127
			g.run(6 * sim.TickRate)
			if abs(g.car(0).Velocity.Length()-top) > 0.1 || abs(s.Local(g.car(0).Position).X) > 0.5 {
				t.Fatalf("%s: at %v with %v m/s", name, s.Local(g.car(0).Position), g.car(0).Velocity.Length())
			}
			g.inputs[0].Right = 127
			for tick := range 8 * sim.TickRate {
				g.tick()
				if upright(g.car(0)) < 0.9 || tick == 90 && s.Local(g.car(0).Position).X < 3 {
					t.Fatalf("%s: turning right led to %+v", name, *g.car(0))
				}
			}
			g.inputs[0] = sim.Input{Buttons: sim.Jump}
			g.run(4 * sim.TickRate)
			if !g.car(0).Resting || g.player(0).Feet != g.world.SeatOf(g.car(0), 0) {
				t.Fatalf("%s: braking led to %+v", name, *g.car(0))
			}
			g.inputs[0] = sim.Input{Forward: -127}
			g.run(4 * sim.TickRate)
			if abs(g.car(0).Velocity.Dot(g.car(0).Pose().Z)-top/2) > 0.1 {
				t.Fatalf("%s: reversing led to %+v", name, *g.car(0))
			}
			g.inputs[0] = sim.Input{Buttons: sim.Jump}
			g.run(120)
			g.use(0)
			pose := g.car(0).Pose()
			g.run(30)
			if g.player(0).Vehicle != 0 || !g.player(0).Grounded || pose.Local(g.player(0).Feet).X > -1 || g.car(0).Seats != 0 || g.stuck(g.Newest(), g.player(0)) {
				t.Fatalf("%s: got out to %+v", name, *g.player(0))
			}
		})
	}
}

func TestAVehicleCrossesRoughHillsAndHoldsOnASlope(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		at := func(x, z float32) geom.Vec3 {
			bump := geom.Random(1000*int(x+99) + int(-z+99))
			return v(x, max(-z-8, 0)*(tan(15)+bump.Between(0, 0.15)/max(-z-8, 1)), z)
		}
		for x := float32(-20); x < 20; x += 2 {
			for z := float32(-150); z < 10; z += 2 {
				s.Quad(at(x, z), at(x, z+2), at(x+2, z+2), at(x+2, z))
			}
		}
		g := driving(t, s, "jeep")
		g.inputs[0].Forward = 127
		g.run(7 * sim.TickRate)
		g.inputs[0].Forward = 0
		g.run(5 * sim.TickRate)
		stopped := *g.car(0)
		g.run(600)
		if s.Local(stopped.Position).Y < 10 || upright(&stopped) < 0.9 || g.car(0).Position != stopped.Position || stopped.Health != 700 {
			t.Errorf("stopped at %v as %+v, then %+v", s.Local(stopped.Position), stopped, *g.car(0))
		}
	})
}

func TestAVehicleAtFullSpeedPassesThroughNothingAndIsHurt(t *testing.T) {
	for name, build := range map[string]func(s *scene.Scene){
		"sheet": func(s *scene.Scene) { s.Wall(v(-50, 0, -60), v(50, 0, -60), 5) },
		"pole":  func(s *scene.Scene) { s.Box(v(-0.05, 0, -60.1), v(0.05, 5, -60)) },
		"door": func(s *scene.Scene) {
			s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-9, 0, -60.1), v(9, 4, -60)), Seconds: 1}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				s.Floor(100, 50)
				build(s)
				g := driving(t, s, "jeep")
				g.inputs[0].Forward = 127
				for range 6 * sim.TickRate {
					g.tick()
					if s.Local(g.car(0).Position).Z < -58.2 {
						t.Fatalf("got to %v", s.Local(g.car(0).Position))
					}
				}
				if e := g.car(0); e.Health > 500 || e.Health < 300 || upright(e) < 0.9 {
					t.Errorf("after the crash: %+v", *e)
				}
			})
		})
	}
}

func TestVehiclesShareMomentum(t *testing.T) {
	var s scene.Scene
	s.Floor(200, 50)
	g := driving(t, &s, "truck", level.VehicleSpawn{Vehicle: "jeep", Ground: v(0, 0, -40)})
	g.inputs[0].Forward = 127
	fastest := float32(0)
	for range 5 * sim.TickRate {
		g.tick()
		fastest = max(fastest, -g.car(1).Velocity.Z)
		if g.car(0).Position.Sub(g.car(1).Position).Length() < 4.6 {
			t.Fatalf("they overlap, at %v and %v", g.car(0).Position, g.car(1).Position)
		}
	}
	if fastest < 9 || g.car(0).Health == 1400 {
		t.Errorf("the jeep was pushed at %v m/s, and the truck has %d health", fastest, g.car(0).Health)
	}
}

func TestAVehicleRunsOverEnemiesNudgesFriendsAndCarriesRiders(t *testing.T) {
	var s scene.Scene
	s.Floor(200, 50)
	g := driving(t, &s, "jeep")
	g.add(1, sim.TeamB, v(0.3, 0, -60))
	g.add(2, sim.TeamA, v(-0.5, 0, -40))
	g.add(3, sim.TeamA, v(0, 1.1, 1))
	g.run(20)
	g.inputs[0].Forward = 127
	var killed sim.Event
	for range 7 * sim.TickRate {
		if event := first(g.tick(), sim.Killed); event.Kind != 0 {
			killed = event
		}
		if g.stuck(g.Newest(), g.player(2)) {
			t.Fatalf("the friend is inside the jeep, at %v", g.player(2).Feet)
		}
	}
	if killed.Actor != id(0) || killed.Target != id(1) || g.player(2).Health != 100 || g.player(3).Carrier != g.car(0).ID || g.player(3).Feet.Z > -70 {
		t.Errorf("killed %+v; the friend is %+v, and the rider %+v", killed, *g.player(2), *g.player(3))
	}
}

func TestTwoWhoTakeOneSeatOnOneTickGetOneEach(t *testing.T) {
	var s scene.Scene
	s.Floor(50, 50)
	s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "jeep"}}
	g := alone(t, &s, v(1.5, 0, -2))
	for slot := 1; slot < 6; slot++ {
		g.add(slot, map[bool]sim.Team{false: sim.TeamA, true: sim.TeamB}[slot%4 == 1], v(1.5*float32(1-slot%2*2), 0, float32(slot/2*2)-2))
	}
	g.run(30)
	for slot := range 6 {
		g.inputs[slot].Buttons = sim.Use
	}
	g.tick()
	// Slots 1 and 5 are enemies of the driver.
	for slot, want := range []int{0, -1, 1, 2, 3, -1} {
		if p := g.player(slot); (p.Vehicle != 0) != (want >= 0) || int(p.Seat) != max(want, 0) {
			t.Errorf("slot %d has seat %d of %x", slot, p.Seat, p.Vehicle)
		}
	}
	g.commands = []sim.Command{{Kind: sim.Leave, Player: id(2)}, {Kind: sim.Teleport, Player: id(0), Feet: v(9, 0, 9)}}
	g.run(sim.TickRate)
	if g.car(0).Seats != 0b1100 || g.car(0).Owner != 0 {
		t.Errorf("after two went: %+v", *g.car(0))
	}
}

func TestADestroyedVehicleKillsItsCrewAndComesBack(t *testing.T) {
	var s scene.Scene
	s.Floor(200, 50)
	g := driving(t, &s, "jeep")
	g.inputs[0].Forward = 127
	g.run(120)
	g.inputs[0] = sim.Input{Buttons: sim.Jump}
	g.run(120)
	old := *g.car(0)
	g.add(1, sim.TeamB, v(50, 0, 0))
	rocket := sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: 1, Player: id(1), Team: sim.TeamB, Feet: old.Position.Add(v(0, 0, -5)), Velocity: v(0, 0, 50)}
	g.commands = append(g.commands, rocket, rocket)
	events := g.run(30)
	if first(events, sim.Destroyed).Target != old.ID || first(events, sim.Killed).Actor != id(1) || count(events, sim.Exploded) != 3 || g.player(0).Vehicle != 0 {
		t.Fatalf("events: %+v", events)
	}
	g.run(13 * sim.TickRate)
	if len(g.Newest().Entities) != 1 || g.car(0).ID == old.ID || g.car(0).Health != 700 || g.car(0).Position.Flat().Length() > 0.05 {
		t.Errorf("later: %+v", g.Newest().Entities)
	}
}

func TestAnAbandonedVehicleIsTakenBackAndAParkedOneIsNot(t *testing.T) {
	var s scene.Scene
	s.Floor(200, 50)
	g := driving(t, &s, "jeep", level.VehicleSpawn{Vehicle: "jeep", Ground: v(20, 0, 0)})
	driven, parked := g.car(0).ID, g.car(1).ID
	g.inputs[0].Forward = 127
	g.run(120)
	g.use(0)
	g.inputs[0] = sim.Input{}
	g.run(50 * sim.TickRate)
	if g.Newest().Entity(driven) != nil || g.Newest().Entity(parked) == nil || len(g.Newest().Entities) != 2 {
		t.Errorf("entities: %+v", g.Newest().Entities)
	}
}
