package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A barrier is 20 m wide and 4 m high, and fills the scene between two values of z. No body passes it.
type barrier func(s *scene.Scene, from, to float32)

var closedBarriers = map[string]barrier{
	"wall": func(s *scene.Scene, from, to float32) { s.Box(v(-10, 0, from), v(10, 4, to)) },
	"locked door": func(s *scene.Scene, from, to float32) {
		s.Fixtures.Movers = append(s.Fixtures.Movers, level.Mover{Block: s.Block(v(-10, 0, from), v(10, 4, to)), Travel: v(0, 4, 0), Seconds: 2})
	},
	"destructible": func(s *scene.Scene, from, to float32) {
		s.Fixtures.Destructibles = append(s.Fixtures.Destructibles, level.Destructible{Block: s.Block(v(-10, 0, from), v(10, 4, to)), Health: 60000})
	},
}

// barsWithGap has a gap at x = 0, for any ray to pass.
func barsWithGap(gapM float32) barrier {
	return func(s *scene.Scene, from, to float32) {
		for x := gapM / 2; x < 10; x += gapM + 0.02 {
			s.Box(v(x, 0, from), v(x+0.02, 4, to))
			s.Box(v(-x-0.02, 0, from), v(-x, 4, to))
		}
	}
}

var openBarriers = map[string]barrier{
	"fence":      barsWithGap(0.15),
	"wide fence": barsWithGap(0.6),
	"slit": func(s *scene.Scene, from, to float32) {
		s.Box(v(-10, 0, from), v(10, 0.3, to))
		s.Box(v(-10, 0.9, from), v(10, 1.3, to))
		s.Box(v(-10, 1.8, from), v(10, 4, to))
	},
}

func noBarrier(*scene.Scene, float32, float32) {}

// behind runs a test on each barrier, 1 cm and 10 cm thick, with its near face at z = 0.
func behind(t *testing.T, test func(t *testing.T, s *scene.Scene, farZ float32), sets ...map[string]barrier) {
	t.Helper()
	for _, set := range sets {
		for name, build := range set {
			t.Run(name, func(t *testing.T) {
				for _, farZ := range []float32{-0.01, -0.1} {
					test(t, yard(build, farZ), farZ)
				}
			})
		}
	}
}

func yard(build barrier, farZ float32) *scene.Scene {
	s := &scene.Scene{}
	s.Floor(64, 32)
	build(s, farZ, 0)
	return s
}

// parkAlongX puts a jeep with its side at a value of z, and the rest of it beyond.
func parkAlongX(s *scene.Scene, sideZ float32) {
	s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(0, 0, sideZ-0.9), Yaw: geom.QuarterTurn}}
}

func TestNoOneBoardsThroughABarrier(t *testing.T) {
	boards := func(t *testing.T, s *scene.Scene, sideZ, playerZ float32) bool {
		parkAlongX(s, sideZ)
		g := alone(t, s, v(0, 0, playerZ))
		g.run(40)
		offered := g.world.Usable(g.Newest(), g.player(0)) != nil
		g.use(0)
		if boarded := g.player(0).Vehicle != 0; boarded != offered {
			t.Errorf("the use key was offered: %v, and boarded: %v", offered, boarded)
		}
		return offered
	}
	behind(t, func(t *testing.T, s *scene.Scene, farZ float32) {
		if boards(t, s, farZ-0.5, 0.5) || boards(t, s, farZ-0.03, 1.5) {
			t.Errorf("boarded through %v m", -farZ)
		}
	}, closedBarriers, openBarriers)
	for name, build := range map[string]barrier{
		"nothing":    noBarrier,
		"a low wall": func(s *scene.Scene, from, to float32) { s.Box(v(-10, 0, from), v(10, 1.1, to)) },
		"a doorway":  barsWithGap(1),
	} {
		if !boards(t, yard(build, -0.1), -0.6, 0.5) {
			t.Errorf("%s stops boarding", name)
		}
	}
}

func TestNoOneGetsOutThroughABarrier(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, farZ float32) {
		parkAlongX(s, farZ-0.03)
		g := alone(t, s, v(0, 0, -3))
		g.run(40)
		g.use(0)
		if !g.player(0).Driving() {
			t.Fatal("could not board")
		}
		g.use(0)
		if p := g.player(0); p.Vehicle != 0 || p.Feet.Z > farZ {
			t.Errorf("after getting out: %+v", *p)
		}
	}, closedBarriers, openBarriers)
}

func TestNoOneSwitchesADoorThroughABarrier(t *testing.T) {
	opens := func(t *testing.T, s *scene.Scene, farZ float32) bool {
		door := level.Mover{Block: s.Block(v(-1, 0, farZ-0.1), v(1, 2.2, farZ-0.05)), Travel: v(0, 3, 0), Seconds: 1, Usable: true}
		s.Fixtures.Movers = append([]level.Mover{door}, s.Fixtures.Movers...)
		g := alone(t, s, v(0, 0, 1.6))
		g.use(0)
		return g.Newest().Entities[0].Open
	}
	behind(t, func(t *testing.T, s *scene.Scene, farZ float32) {
		if opens(t, s, farZ) {
			t.Errorf("opened through %v m", -farZ)
		}
	}, closedBarriers, map[string]barrier{"fence": openBarriers["fence"]})
	if !opens(t, yard(noBarrier, 0), 0) {
		t.Error("the door does not open at all")
	}
}

func TestNoOneClimbsAFenceByALadderBehindIt(t *testing.T) {
	s := yard(barsWithGap(0.15), -0.02)
	s.Fixtures.Ladders = []level.Ladder{{Foot: v(0, 0, -0.25), HeightM: 5, WidthM: 1}}
	g := alone(t, s, v(0, 0, 1))
	g.inputs[0] = sim.Input{Forward: 127}
	g.run(240)
	if p := g.player(0); p.Feet.Z < 0 || p.Feet.Y > 0.01 {
		t.Errorf("ended at %v", p.Feet)
	}
}

func TestNothingIsBuiltBeyondABarrier(t *testing.T) {
	builds := func(t *testing.T, s *scene.Scene, loadout string) bool {
		g := alone(t, s, v(0, 0, 0.4))
		g.arm(loadout, 2)
		return count(g.pull(v(0, 1.65, -9)), sim.Built) > 0
	}
	for _, loadout := range []string{"rifleman", "assault"} {
		behind(t, func(t *testing.T, s *scene.Scene, _ float32) {
			if builds(t, s, loadout) {
				t.Errorf("a %s built through it", loadout)
			}
		}, closedBarriers, openBarriers)
		if !builds(t, yard(barsWithGap(1), -0.1), loadout) {
			t.Errorf("a %s cannot build through a doorway", loadout)
		}
	}
}

func TestNoOneSpawnsBeyondABarrierFromASpawnPoint(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, _ float32) {
		g := alone(t, s, v(0, 0, 9))
		variant := uint8(rules.Index(g.world.Rules().Buildables, "spawn_point"))
		g.commands = []sim.Command{{Kind: sim.Place, What: sim.Buildable, Variant: variant, Feet: v(0, 0, 0.32)}}
		g.run(2)
		for turn := range geom.Angle(16) {
			if feet, ok := g.world.SpawnBeside(&g.entities(sim.Buildable)[0], turn<<12); !ok || feet.Z < 0 {
				t.Errorf("spawned at %v: %v", feet, ok)
			}
		}
	}, closedBarriers, openBarriers)
}

func TestABlastDoesNotReachAVehicleRightBehindABarrier(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, farZ float32) {
		parkAlongX(s, farZ-0.005)
		g := alone(t, s, v(0, 0, 20))
		g.commands = []sim.Command{{Kind: sim.Place, What: sim.Projectile, Variant: 1, Feet: v(0, 0.7, 2), Velocity: v(0, 0, -50)}}
		if blasts := count(g.run(10), sim.Exploded); blasts != 1 || g.car(0).Health != 700 {
			t.Errorf("%d blasts behind %v m left it %d health", blasts, -farZ, g.car(0).Health)
		}
	}, closedBarriers)
}

func TestRidersStopAVehicleAtASlabThatTheHullWouldPassUnder(t *testing.T) {
	for _, test := range []struct {
		vehicle string
		underM  float32
		passes  bool
	}{{"jeep", 1.2, false}, {"jeep", 1.4, false}, {"jeep", 1.95, true}, {"truck", 1.9, false}, {"truck", 2.5, true}} {
		for _, thickM := range []float32{0.01, 0.2} {
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				s.Floor(100, 50)
				s.Box(v(-20, test.underM, -90), v(20, test.underM+thickM, -8))
				g := driving(t, s, test.vehicle)
				g.inputs[0].Forward = 60
				for range 5 * sim.TickRate {
					g.tick()
					if eye := s.Local(g.world.Eye(g.player(0))); eye.Z < -8 && eye.Y > test.underM {
						t.Fatalf("%+v: the eye is at %v", test, eye)
					}
				}
				if passed := s.Local(g.player(0).Feet).Z < -12; passed != test.passes {
					t.Fatalf("%+v: the driver got to %v", test, s.Local(g.player(0).Feet))
				}
				g.inputs[0].Forward = -127
				g.run(2 * sim.TickRate)
				if !test.passes && s.Local(g.player(0).Feet).Z < -5 {
					t.Fatalf("%+v: it could not back away from %v", test, s.Local(g.player(0).Feet))
				}
			})
		}
	}
}

func TestNoOneTakesASeatThatHasNoHeadroom(t *testing.T) {
	s := yard(noBarrier, 0)
	s.Box(v(-10, 1.4, -10), v(10, 1.45, 0))
	parkAlongX(s, 0)
	g := alone(t, s, v(0, 0, 0.5))
	g.inputs[0].Buttons = sim.Crouch
	g.run(40)
	g.use(0)
	if g.player(0).Vehicle != 0 {
		t.Errorf("the eye is at %v", g.world.Eye(g.player(0)))
	}
}

func TestAMoverTurnsBackRatherThanPressARiderOrAVehicleThroughAnything(t *testing.T) {
	t.Run("a lift from above", func(t *testing.T) {
		s := yard(noBarrier, 0)
		s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-3, 5, -3), v(3, 5.02, 3)), Travel: v(0, -4.9, 0), Seconds: 3, PauseS: 2}}
		g := driving(t, s, "jeep")
		for range 10 * sim.TickRate {
			g.tick()
			if eye, lift := g.world.Eye(g.player(0)), g.Newest().Entities[0].Position; eye.Y > lift.Y || g.car(0).Position.Y < 0.15 {
				t.Fatalf("the eye is at %v, and the lift at %v", eye, lift)
			}
		}
		if g.Newest().Entities[0].Epoch == 0 {
			t.Error("the lift never turned back")
		}
	})
	t.Run("a ram", func(t *testing.T) {
		s := yard(closedBarriers["wall"], -0.01)
		s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-3, 0, -4.2), v(3, 2, -4)), Travel: v(0, 0, 3.9), Seconds: 2, PauseS: 0.2}}
		parkAlongX(s, -1)
		g := alone(t, s, v(0, 0, 9))
		for range 6 * sim.TickRate {
			g.tick()
			if car, ram := g.car(0).Position, g.Newest().Entities[0].Position; car.Z > -0.88 || car.Z < ram.Z+0.95 {
				t.Fatalf("the jeep is at %v, and the ram at %v", car, ram)
			}
		}
		if z := g.car(0).Position.Z; z < -1.1 {
			t.Errorf("the ram did not push the jeep to the wall, but to z = %v", z)
		}
	})
}

// atBarrier has slot 1 walk up to the far face of a barrier. Slot 0 is its enemy, 8 m before the near face.
func atBarrier(t *testing.T, s *scene.Scene) *match {
	g := duel(t, func(into *scene.Scene) { *into = *s })
	g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(0), Feet: v(0, 0, 8)}, {Kind: sim.Teleport, Player: id(1), Feet: v(0, 0, -3)}}
	g.inputs[1] = sim.Input{Yaw: geom.HalfTurn, Forward: 127, Buttons: sim.Sprint}
	for g.tick(); g.player(1).Feet.Z < -0.46; {
		g.tick()
	}
	return g
}

// exposedAt counts the points of a grid on the plane z = 0 at which slot 0 would hit slot 1.
func (g *match) exposedAt(viewTime sim.ViewTime) (hits int) {
	var bullets []sim.Bullet
	for x := float32(-1.5); x < 1.5; x += 0.05 {
		for y := float32(0.02); y < 1.9; y += 0.05 {
			bullets = append(bullets, sim.Bullet{Shooter: id(0), Direction: v(x, y, 0).Sub(g.world.Eye(g.player(0))).Unit(), ViewTime: viewTime})
		}
	}
	for _, shot := range g.world.AppendShots(nil, g.Newest(), bullets) {
		if shot.Target == id(1) {
			hits++
		}
	}
	return hits
}

func TestNoPartOfAPlayerIsHitBeyondABarrier(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, _ float32) {
		g := atBarrier(t, s)
		g.run(2)
		if hits := g.exposedAt(sim.ViewTime{Age: 9, Span: 3, Blend: 3 * sim.FullBlend}) + g.exposedAt(sim.ViewTime{Age: 10, Span: 1, Blend: 7 * sim.FullBlend}); hits > 0 {
			t.Errorf("%d hits on a view that carries them on through it", hits)
		}
		for _, stance := range []sim.Buttons{0, sim.Crouch, sim.Prone} {
			for turn := range geom.Angle(8) {
				g.inputs[1] = sim.Input{Yaw: geom.HalfTurn + turn<<13, Buttons: stance}
				g.run(20)
				if hits := g.exposedAt(sim.ViewTime{}); hits > 0 {
					t.Errorf("%d hits on %+v", hits, g.player(1).Figure())
				}
			}
		}
	}, closedBarriers)
}

func TestARocketHitsNoArmBeyondABarrier(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, _ float32) {
		g := atBarrier(t, s)
		g.run(10)
		if lost := g.damageFromRocket(v(0.1, 1.35, 0), id(1)); lost != 0 {
			t.Errorf("lost %d health", lost)
		}
	}, closedBarriers)
}

func TestAnArmThroughAWindowIsHit(t *testing.T) {
	g := atBarrier(t, yard(openBarriers["slit"], -0.01))
	g.run(10)
	g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(0), Feet: v(8, 0, 0.4)}}
	g.run(2)
	if target := g.fireAt(g.player(1).Feet.Add(v(0.1, 1.35, 0.44)), sim.ViewTime{}); target != id(1) {
		t.Errorf("hit %d", target)
	}
}

func TestARisingLiftHidesNoOneOnItFromAShooterWhoPredictsIt(t *testing.T) {
	g := duel(t, func(s *scene.Scene) {
		s.Fixtures.Movers = []level.Mover{{Block: s.Block(v(-2, -0.1, -22), v(2, 0.1, 2)), Travel: v(0, 20, 0), Seconds: 4}}
	})
	g.commands = []sim.Command{{Kind: sim.Switch, Entity: g.Newest().Entities[0].ID, Open: true}}
	g.run(sim.TickRate)
	const age = 12
	head := g.At(g.Newest().Tick + 1 - age).Players[1].Feet.Raised(1.65 - 5.0/sim.TickRate)
	if target := g.fireAt(head, sim.ViewTime{Age: age}); target != id(1) {
		t.Errorf("hit %d", target)
	}
}

func TestLyingDownNeedsRoomAndTheLegsThenStayOutOfWalls(t *testing.T) {
	behind(t, func(t *testing.T, s *scene.Scene, _ float32) {
		g := alone(t, s, v(0, 0, 0.6))
		g.inputs[0] = sim.Input{Yaw: geom.HalfTurn, Buttons: sim.Prone}
		g.run(20)
		if stance := g.player(0).Stance; stance != sim.Crouching {
			t.Errorf("with their back to it, the stance is %d", stance)
		}
		for turn := range geom.Angle(256) {
			g.inputs[0].Yaw = turn << 8
			g.tick()
			p := g.player(0)
			heels := p.Feet.AddScaled(geom.Direction(p.Figure().Yaw, 0), -1.35)
			if aim, _ := p.Aim(); p.Stance != sim.Lying || aim != turn<<8 || heels.Z < 0 {
				t.Fatalf("the heels are at %v: %+v", heels, *p)
			}
		}
	}, closedBarriers, map[string]barrier{"fence": openBarriers["fence"]})
}
