package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// lake has its surface at 0. A beach goes down from z = 0 to a bed 6 m deep at z = -20, and a quay stands at z = -40.
func lake(t *testing.T, yaw geom.Angle, quayM float32, feet geom.Vec3) (*match, *scene.Scene) {
	s := &scene.Scene{Yaw: yaw}
	s.Profile(-30, 30, [2]float32{20, 0.1}, [2]float32{0, 0.1}, [2]float32{-20, -6}, [2]float32{-40, -6}, [2]float32{-40, quayM}, [2]float32{-60, quayM})
	s.Fixtures.Waters = []level.Water{{Name: "lake", Block: s.Block(v(-30, -7, -40), v(30, 0, 0))}}
	g := newMatch(t, s, rules.Default(), 1)
	g.add(0, sim.TeamA, s.World(feet))
	g.inputs[0].Yaw = yaw
	g.tick()
	return g, s
}

func TestAPlayerWadesInSwimsAcrossAndWadesOut(t *testing.T) {
	for _, yaw := range []geom.Angle{0, 5000, 40000} {
		g, s := lake(t, yaw, 3, v(0, 0.1, 2))
		g.inputs[0].Forward = sim.MaxAxis
		changes, slowest := 0, float32(100)
		for tick := range 1500 {
			if tick == 600 {
				p := g.player(0)
				if !p.Swimming || abs(p.Feet.Y+g.world.FloatDepthM()) > 0.01 || abs(p.Velocity.Length()-2.2) > 0.01 || g.world.Eye(p).Y < 0.1 {
					t.Fatalf("in deep water: %+v", *p)
				}
				g.inputs[0].Yaw += geom.HalfTurn
			}
			was := g.player(0).Swimming
			g.tick()
			if p := g.player(0); p.Swimming != was {
				changes++
			} else if tick > 30 && tick < 600 && !p.Swimming {
				slowest = min(slowest, p.Velocity.Length())
			}
		}
		if p := g.player(0); changes != 2 || s.Local(p.Feet).Z < 0 || p.Health != 100 || abs(slowest-4.5*0.45) > 0.1 {
			t.Errorf("began or stopped swimming %d times, waded at %v m/s, and ended as %+v", changes, slowest, *p)
		}
	}
}

func TestASwimmerClimbsOutOnlyOnALowBank(t *testing.T) {
	for quayM, want := range map[float32]bool{0.1: true, 0.65: true, 1.3: false} {
		g, _ := lake(t, 0, quayM, v(0, -1.4, -38))
		g.inputs[0] = sim.Input{Forward: sim.MaxAxis, Buttons: sim.Jump}
		g.run(200)
		if p := g.player(0); (p.Feet.Z < -40) != want || p.Swimming == want {
			t.Errorf("at a bank of %v m: %+v", quayM, *p)
		}
	}
}

func TestADiverRunsOutOfBreathAndFloatsUp(t *testing.T) {
	for _, dive := range []sim.Input{{Buttons: sim.Crouch}, {Forward: sim.MaxAxis, Pitch: geom.Degrees(-85)}} {
		g, _ := lake(t, 0, 3, v(0, -1.4, -25))
		g.inputs[0] = dive
		g.run(15 * sim.TickRate)
		if p := g.player(0); p.Feet.Y > -5.9 || p.Health != 100 || p.Stance != sim.Standing {
			t.Fatalf("after 15 s: %+v", *p)
		}
		for _, event := range g.run(150) {
			if event.Kind != sim.Hit || event.Cause != sim.ByDrowning {
				t.Errorf("%+v", event)
			}
		}
		g.inputs[0] = sim.Input{Buttons: sim.Jump}
		g.run(10 * sim.TickRate)
		if p := g.player(0); p.Health != 20 || p.BreathTicks != 0 || abs(p.Feet.Y+g.world.FloatDepthM()) > 0.01 {
			t.Errorf("back at the surface: %+v", *p)
		}
	}
}

func TestDeepWaterBreaksAFallAndAPuddleDoesNot(t *testing.T) {
	for z, survives := range map[float32]bool{-30: true, -6: true, -0.5: false} {
		g, _ := lake(t, 0, 3, v(0, 60, z))
		g.run(600)
		if p := g.player(0); (p.Health == 100) != survives || p.Alive() != survives {
			t.Errorf("at z = %v: %+v", z, *p)
		}
	}
}

func TestNoOneFiresWhileSwimmingOrLiesDownUnderWater(t *testing.T) {
	for z, want := range map[float32]sim.Stance{-0.8: sim.Lying, -2.5: sim.Crouching, -4.2: sim.Standing, -7: sim.Standing} {
		g, _ := lake(t, 0, 3, v(0, 0.2, z))
		g.run(90)
		g.inputs[0].Buttons = sim.Prone | sim.Fire
		g.run(30)
		if p := g.player(0); p.Stance != want || (p.Shots == 0) != (z == -7) {
			t.Errorf("at z = %v: %+v", z, *p)
		}
	}
}

func TestSurfacesComeFromWaterMaterialsAndFixtures(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 40)
	l, err := level.Bake(level.Source{
		Name: "yard", Faces: s.Faces, Surfaces: []level.Surface{{Name: "LawnGreen"}},
		Fixtures: level.Fixtures{
			Waters:        []level.Water{{Name: "puddle", Block: s.Block(v(5, -1, 5), v(9, 0.1, 9))}},
			Destructibles: []level.Destructible{{Name: "Crate3", Block: s.Block(v(-9, 0, -9), v(-8, 1, -8)), Health: 1}},
			Vehicles:      []level.VehicleSpawn{{Vehicle: "jeep", Ground: v(0, 0, 10)}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, l, rules.Default(), 1)
	entities := w.NewFrame(0).Entities
	for feet, want := range map[geom.Vec3]string{
		v(0, 0, 0): "grass", v(6, 0, 6): "water", v(-8.5, 1, -8.5): "wood", entities[1].Position.Raised(0.45): "metal",
	} {
		if got := w.Rules().Surfaces[w.SurfaceUnder(feet, entities)].Name; got != want {
			t.Errorf("%s is under %v, and should be %s", got, feet, want)
		}
	}
	if distanceM, hit := w.RayWater(v(6, 3.1, 2), v(0, -0.6, 0.8), 100); !hit || abs(distanceM-5) > 1e-4 {
		t.Errorf("a ray met the puddle: %v, after %v m", hit, distanceM)
	}
	if _, hit := w.RayWater(v(0, 3.1, 2), v(0, -0.6, 0.8), 100); hit {
		t.Error("a ray beside the puddle met it")
	}
}

func TestOneWhoCrawlsUnderAPoolStaysDry(t *testing.T) {
	var s scene.Scene
	s.Floor(20, 40)
	s.Box(v(-5, 1.4, -9), v(5, 1.6, -3))
	s.Fixtures.Waters = []level.Water{{Name: "pool", Block: s.Block(v(-5, 1.5, -9), v(5, 4, -3))}}
	g := newMatch(t, &s, rules.Default(), 1)
	g.add(0, sim.TeamA, v(0, 0, 0))
	g.inputs[0] = sim.Input{Forward: sim.MaxAxis, Buttons: sim.Prone}
	g.run(5 * sim.TickRate)
	p := g.player(0)
	if p.Feet.Z > -4 || p.Swimming || p.Stance != sim.Lying || g.world.SurfaceUnder(p.Feet, nil) == g.world.WaterSurface() {
		t.Errorf("under the pool: %+v", *p)
	}
}

func TestAChangeOfTeamLeavesNoLeanOrSwimOrBurstOnTheBody(t *testing.T) {
	for _, feet := range []geom.Vec3{v(0, 0.1, 5), v(0, -6, -30)} {
		g, _ := lake(t, 0, 3, feet)
		g.commands = append(g.commands, sim.Command{Kind: sim.Give, Player: id(0), Variant: uint8(rules.Index(g.world.Rules().Weapons, "burst_rifle"))})
		g.inputs[0].Buttons = sim.LeanLeft | sim.Crouch
		g.run(sim.TickRate)
		g.press(0, sim.Fire)
		if p := g.player(0); !p.Swimming && (p.Lean == 0 || p.BurstLeft == 0) {
			t.Fatalf("before: %+v", *p)
		}
		g.commands = append(g.commands, sim.Command{Kind: sim.Enlist, Player: id(0), Team: sim.TeamB})
		g.run(2)
		if p := g.player(0); p.Swimming || p.Lean != 0 || p.BurstLeft != 0 {
			t.Errorf("after: %+v", *p)
		}
	}
}

func TestWaterDragsProjectilesAsClientsExtrapolateThem(t *testing.T) {
	for _, name := range []string{"grenade", "rocket"} {
		g, _ := lake(t, 0, 3, v(0, 0.1, 15))
		variant := uint8(rules.Index(g.world.Rules().Projectiles, name))
		g.commands = []sim.Command{{Kind: sim.Place, What: sim.Projectile, Variant: variant, Feet: v(-20, 2, -30), Velocity: v(20, -20, 0)}}
		g.tick()
		extrapolated := g.entities(sim.Projectile)[0]
		g.run(sim.TickRate)
		sim.Internal.Extrapolate(g.world, &extrapolated, sim.TickRate)
		sunk := g.entities(sim.Projectile)
		if len(sunk) != 1 || sunk[0] != extrapolated || sunk[0].Position.X > -15 || sunk[0].Velocity.Y >= 0 || !sunk[0].Velocity.Within(2.5) {
			t.Errorf("a second later, the %s is %+v, and is extrapolated as %+v", name, sunk, extrapolated)
		}
	}
}

func TestACorpseSinksSlowlyToTheBed(t *testing.T) {
	g, _ := lake(t, 0, 3, v(0, 5, -30))
	g.commands = []sim.Command{{Kind: sim.Damage, Entity: id(0), Amount: 255}}
	g.run(3 * sim.TickRate / 2)
	if p := g.player(0); p.Alive() || p.Feet.Y < -4 || p.Velocity.Y >= 0 || !p.Velocity.Within(2.5) {
		t.Errorf("under the surface: %+v", *p)
	}
	g.run(5 * sim.TickRate)
	if p := g.player(0); !p.Grounded || abs(p.Feet.Y+6) > 0.01 {
		t.Errorf("in the end: %+v", *p)
	}
}
