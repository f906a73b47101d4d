package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// These are the scenarios of move_test.go, on ground that is a height field.

func flat(_, _ float32) float32 { return 0 }

func TestAHeightFieldsCellsAreNotFelt(t *testing.T) {
	for _, size := range [][2]float32{{12, 0.25}, {12, 1}, {1000, 2000}} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.HeightField(size[0], size[1], flat)
			w := newWalker(t, s, 6)
			for degrees := float32(0); degrees < 360; degrees += 22.5 {
				w.stand(v(0, 0, 0)).run(towards(degrees), 10)
				along := geom.Direction(geom.Degrees(degrees), 0)
				for range 80 {
					moved := w.step(towards(degrees))
					sideways := moved.AddScaled(along, -moved.Dot(along)).Length()
					if !w.Grounded || abs(moved.Dot(along)*sim.TickRate/6-1) > 0.01 || sideways > 2e-4 || abs(w.at().Y) > 3e-4 {
						t.Fatalf("cells of %v m, at %v heading %v°: moved %v, grounded %v", size[1], w.at(), degrees, moved, w.Grounded)
					}
				}
			}
		})
	}
}

func TestACornerOfAHeightFieldHoldsAPlayerStill(t *testing.T) {
	for _, corner := range []float32{30, 90, 120} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			// Two banks of 75° meet in a crease along Z.
			sin, cos := geom.Degrees(corner / 2).SinCos()
			s.HeightField(8, 0.25, func(x, z float32) float32 { return max(abs(x)*cos-z*sin, 0) * tan(75) })
			w := newWalker(t, s, 6.5).stand(v(0, 0, 6))
			w.run(towards(0), 3*sim.TickRate)
			rest := w.at()
			w.run(towards(0), 5*sim.TickRate)
			if w.at().Sub(rest).Length() > 0.001 || !w.Grounded || rest.Z > 2 || rest.Y > 0.2 {
				t.Fatalf("%v°: moved from %v to %v, grounded %v", corner, rest, w.at(), w.Grounded)
			}
		})
	}
}

func TestAHeightFieldThatRisesUnderACeilingStopsAPlayer(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.HeightField(12, 1, func(_, z float32) float32 { return max(-z, 0) / 3 })
		s.Profile(-12, 12, zy{5, 2.5}, zy{-6, 2.5})
		w := newWalker(t, s, 6).stand(v(0, 0, 2))
		w.run(towards(0), 2*sim.TickRate)
		if moved := w.step(towards(0)); !w.Grounded || abs(w.at().Y-0.69) > 0.04 || moved.Length() > 0.001 {
			t.Fatalf("at %v, grounded %v, moving by %v", w.at(), w.Grounded, moved)
		}
		crouch := towards(0)
		crouch.Buttons = sim.Crouch
		w.run(crouch, 2*sim.TickRate)
		w.run(sim.Input{}, sim.TickRate)
		if !w.Grounded || w.Stance != sim.Crouching || w.at().Y < 1 {
			t.Fatalf("at %v in stance %d, grounded %v", w.at(), w.Stance, w.Grounded)
		}
	})
}

func TestARidgeOfAHeightFieldKeepsSpeedAndContact(t *testing.T) {
	for _, degrees := range []float32{5, 35, 45} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.HeightField(20, 0.5, func(_, z float32) float32 { return max(3-abs(z+3), 0) * tan(degrees) })
			for _, speed := range []float32{1, 9} {
				w := newWalker(t, s, speed)
				for _, heading := range []float32{0, 40} {
					w.stand(v(0, 0, 3)).run(towards(heading), 15)
					for w.at().Z > -10 {
						if got := w.step(towards(heading)).Flat().Length() * sim.TickRate; !w.Grounded || abs(got/speed-1) > 0.01 {
							t.Fatalf("%v° at %v: %v m/s of %v, grounded %v", degrees, w.at(), got, speed, w.Grounded)
						}
					}
				}
			}
		})
	}
}

func TestAStepInAHeightFieldIsClimbedOnlyUpToTheLimit(t *testing.T) {
	limit := rules.Default().Body.StepHeightM
	for _, height := range []float32{0.2, limit + 0.01} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.HeightField(4, 0.125, func(_, z float32) float32 { return geom.Clamp(-8*z, 0, 1) * height })
			for _, speed := range []float32{0.1, 6} {
				w := newWalker(t, s, speed)
				for _, heading := range []float32{0, 20} {
					w.stand(v(0, 0, 0.4)).run(towards(heading), 10+int(1.4/speed*sim.TickRate))
					if isUp := abs(w.at().Y-height) < 0.001; !w.Grounded || isUp != (height <= limit) || !isUp && w.at().Y > 0.002 {
						t.Fatalf("%v m step at %v m/s and %v°: at %v, grounded %v", height, speed, heading, w.at(), w.Grounded)
					}
				}
			}
		})
	}
}

func TestAHeightFieldsSlopeHoldsAPlayerUnlessItIsSteep(t *testing.T) {
	m := rules.Default().Movement
	apex := m.JumpSpeedMps * m.JumpSpeedMps / (2 * m.GravityMps2)
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.HeightField(70, 1, func(_, z float32) float32 { return max(-z, 0)*tan(60) + max(z-10, 0)*tan(30) })
		w := newWalker(t, s, 6.5).stand(v(0.3, 5*tan(30), 15))
		rest := w.Feet
		w.run(sim.Input{}, 60*sim.TickRate)
		if w.Feet != rest || !w.Grounded {
			t.Fatalf("drifted from %v to %v", rest, w.Feet)
		}
		for _, heading := range []float32{0, 35} {
			w.stand(v(0, 0, 3))
			for tick := range 10 * sim.TickRate {
				in := towards(heading)
				in.Buttons = sim.Jump * sim.Buttons(tick%2)
				w.step(in)
				if w.at().Y > apex+0.01 || w.Grounded && w.at().Y > 0.01 {
					t.Fatalf("jumping got to %v, grounded %v", w.at(), w.Grounded)
				}
			}
		}
		mesh, err := scene.AsTriangles(w.world.Level())
		if err != nil {
			t.Fatal(err)
		}
		triangles := newWorld(t, mesh, *w.world.Rules(), 1)
		for _, heading := range []float32{10, 45, 80} {
			w.stand(v(0, 0, 0.6)).run(towards(heading), 100)
			want := -6.5 * geom.Direction(geom.Degrees(heading), 0).X
			twin := *w
			twin.world = triangles
			twin.run(towards(heading), 2*sim.TickRate)
			for range 2 * sim.TickRate {
				if got := w.step(towards(heading)).Length() * sim.TickRate; got > want+0.06 || !w.Grounded {
					t.Fatalf("sliding at %v° and %v: %v m/s, not %v; grounded %v", heading, w.at(), got, want, w.Grounded)
				}
			}
			if w.at().Sub(twin.at()).Length() > 0.01 {
				t.Fatalf("sliding at %v° ends at %v, and on triangles at %v", heading, w.at(), twin.at())
			}
		}
	})
}

func TestMoversCarryAPlayerOffAHeightFieldAndCrushNoOneIntoIt(t *testing.T) {
	for name, c := range map[string]struct {
		mover          level.Mover
		feetY, highest float32
	}{
		"lift":            {level.Mover{Block: level.Block{Center: v(0, 0.1, 0), Half: v(1, 0.1, 1)}, Travel: v(0, 5, 0)}, 0.2, 5.2},
		"lift from above": {level.Mover{Block: level.Block{Center: v(0, 3.1, 0), Half: v(1, 0.1, 1)}, Travel: v(0, -3, 0)}, 0, 0},
	} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.HeightField(8, 1, flat)
			mover := c.mover
			mover.Center, mover.Yaw = s.World(mover.Center), s.Yaw
			mover.Seconds, mover.PauseS = 1, 0.1
			s.Fixtures.Movers = []level.Mover{mover}
			g := alone(t, s, v(0, c.feetY+0.01, 0))
			g.run(5)
			highest := float32(0)
			for range 5 * sim.TickRate {
				g.tick()
				p := g.player(0)
				highest = max(highest, s.Local(p.Feet).Y)
				if !p.Grounded || p.Health != 100 || g.stuck(g.Newest(), p) || s.Local(p.Feet).Y < -0.001 {
					t.Fatalf("%s: %+v", name, *p)
				}
			}
			if abs(highest-c.highest) > 0.02 {
				t.Errorf("%s: rose to %v", name, highest)
			}
		})
	}
}

func TestAVehicleClimbsARoughHeightFieldAndHoldsOnItsSlope(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		bumps := geom.Random(1)
		s.HeightField(150, 2, func(_, z float32) float32 {
			return max(-z-8, 0)*tan(15) + geom.Clamp(-z-8, 0, 1)*bumps.Between(0, 0.15)
		})
		g := driving(t, s, "jeep")
		g.inputs[0].Forward = sim.MaxAxis
		g.run(7 * sim.TickRate)
		g.inputs[0].Forward = 0
		g.run(5 * sim.TickRate)
		stopped := *g.car(0)
		g.run(120)
		if s.Local(stopped.Position).Y < 10 || upright(&stopped) < 0.9 || g.car(0).Position != stopped.Position {
			t.Errorf("stopped at %v as %+v, then %+v", s.Local(stopped.Position), stopped, *g.car(0))
		}
	})
}

func TestAFastGrenadeNeverPassesThroughAHeightField(t *testing.T) {
	var s scene.Scene
	s.HeightField(200, 1, scene.Hills)
	g, random := newMatch(t, &s, rules.Default(), 1), geom.Random(1)
	for range 100 {
		x, z := random.Between(-20, 20), random.Between(-20, 20)
		velocity := geom.Direction(random.Angle(), geom.Degrees(random.Between(-90, -20))).Scale(100)
		g.commands = append(g.commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Feet: v(x, scene.Hills(x, z)+2, z), Velocity: velocity})
	}
	g.run(sim.TickRate)
	grenades := g.entities(sim.Projectile)
	for _, e := range grenades {
		if !g.world.Level().Blocked(e.Position, e.Position.Raised(-500)) {
			t.Fatalf("one is under the ground: %+v", e)
		}
	}
	if len(grenades) != 100 {
		t.Errorf("%d are left", len(grenades))
	}
}
