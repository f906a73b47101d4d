package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestSeamsInAFloorAreNotFelt(t *testing.T) {
	floors := map[string]func(s *scene.Scene){
		"small triangles": func(s *scene.Scene) { s.Floor(12, 0.25) },
		"boxes side by side": func(s *scene.Scene) {
			for x := float32(-12); x < 12; x++ {
				for z := float32(-12); z < 12; z++ {
					s.Box(v(x, -1, z), v(x+1, 0, z+1))
				}
			}
		},
		"one triangle 2 km wide": func(s *scene.Scene) { s.Triangle(v(-1000, 0, -600), v(1000, 0, -600), v(0, 0, 1200)) },
	}
	for name, build := range floors {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				build(s)
				for _, speed := range []float32{1, 6} {
					w := newWalker(t, s, speed)
					for degrees := float32(0); degrees < 360; degrees += 7.5 {
						w.stand(v(0, 0, 0)).run(towards(degrees), 10)
						along := geom.Direction(geom.Degrees(degrees), 0)
						for range 80 {
							moved := w.step(towards(degrees))
							got := moved.Dot(along) * sim.TickRate
							sideways := moved.AddScaled(along, -moved.Dot(along)).Length()
							if !w.Grounded || abs(got/speed-1) > 0.01 || sideways > 2e-4 || abs(w.at().Y) > 2e-4 {
								t.Fatalf("at %v heading %v°: %v m/s of %v, %v m sideways, grounded %v", w.at(), degrees, got, speed, sideways, w.Grounded)
							}
						}
					}
				}
			})
		})
	}
}

func TestACornerHoldsAPlayerStill(t *testing.T) {
	for _, corner := range []float32{10, 30, 60, 90, 120, 150} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(16, 4)
			for _, side := range []float32{-1, 1} {
				s.Wall(v(0, 0, 0), geom.Direction(geom.Degrees(180+side*corner/2), 0).Scale(14), 3)
			}
			for _, speed := range []float32{2, 6.5, 20} {
				w := newWalker(t, s, speed)
				// Any push between the two walls' normals leads into the corner.
				for _, fraction := range []float32{0, -0.3, 0.6} {
					push := towards(fraction * min(90-corner/2, 30))
					w.stand(v(0, 0, 6)).run(push, 8*sim.TickRate)
					rest := w.at()
					sin, _ := geom.Degrees(corner / 2).SinCos()
					if deepest := 0.355 / sin; abs(rest.Z-deepest) > 0.02 {
						t.Fatalf("%v° at %v m/s: stopped at %v, not in the corner at z = %v", corner, speed, rest, deepest)
					}
					for range 5 * sim.TickRate {
						w.step(push)
						if w.at().Sub(rest).Length() > 0.001 || !w.Grounded {
							t.Fatalf("%v° at %v m/s: moved from %v to %v, grounded %v", corner, speed, rest, w.at(), w.Grounded)
						}
					}
					w.run(towards(180), 30)
					if w.at().Z < rest.Z+0.5 {
						t.Fatalf("%v° at %v m/s: could not back out", corner, speed)
					}
				}
			}
		})
	}
}

func TestACeilingThatSlopesDownStopsAPlayer(t *testing.T) {
	for _, degrees := range []float32{3, 20, 45, 70} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(40, 10)
			s.Profile(-9, 9, zy{0, 2.2}, zy{-1.2 / tan(degrees), 1})
			w := newWalker(t, s, 6).stand(v(0, 0, 2))
			for range 4 * sim.TickRate {
				w.step(towards(0))
				if !w.Grounded || abs(w.at().Y) > 0.001 {
					t.Fatalf("%v°: at %v, grounded %v", degrees, w.at(), w.Grounded)
				}
			}
			if moved := w.step(towards(0)); moved.Length() > 0.001 || w.at().Z > 0.4 {
				t.Fatalf("%v°: at %v, still moving by %v", degrees, w.at(), moved)
			}
		})
	}
}

func TestAPlayerRisesOnlyAsFarAsThereIsRoom(t *testing.T) {
	for ceiling, want := range map[float32]sim.Stance{0.95: sim.Lying, 1.24: sim.Lying, 1.3: sim.Crouching, 1.79: sim.Crouching} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(20, 10)
			s.Box(v(-5, ceiling, -4), v(5, 3, 0))
			w := newWalker(t, s, 4.5).stand(v(0, 0, 1))
			crawl := towards(0)
			crawl.Buttons = sim.Prone
			w.run(crawl, 150)
			for range 60 {
				w.step(sim.Input{Buttons: sim.Jump})
				if w.Stance != want || !w.Grounded || abs(w.at().Y) > 0.001 {
					t.Fatalf("under %v m: stance %d at %v, grounded %v", ceiling, w.Stance, w.at(), w.Grounded)
				}
			}
			w.run(towards(0), 240)
			if w.Stance != sim.Standing || w.HeightCm != 180 || abs(w.world.Eye(&w.Player).Y-w.Feet.Y-1.65) > 0.001 {
				t.Fatalf("under %v m: came out at %v in stance %d", ceiling, w.at(), w.Stance)
			}
		})
	}
}

func TestARampUnderACeilingStopsAPlayer(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Profile(-20, 20, zy{5, 0}, zy{0, 0}, zy{-6, 2})
		s.Profile(-20, 20, zy{5, 2.5}, zy{-6, 2.5})
		w := newWalker(t, s, 6).stand(v(0, 0, 2))
		w.run(towards(20), 2*sim.TickRate)
		if moved := w.step(towards(20)); !w.Grounded || abs(w.at().Y-0.69) > 0.04 || moved.X > -0.02 {
			t.Fatalf("at %v, grounded %v, sliding along the gap by %v", w.at(), w.Grounded, moved)
		}
	})
}

func TestRampsKeepSpeedAndContact(t *testing.T) {
	for _, degrees := range []float32{5, 20, 35, 45} {
		for _, top := range []float32{0, 2} { // a ridge, and a plateau
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				height := 3 * tan(degrees)
				s.Profile(-30, 30, zy{5, 0}, zy{0, 0}, zy{-3, height}, zy{-3 - top, height}, zy{-6 - top, 0}, zy{-20, 0})
				for _, speed := range []float32{1, 4.5, 9} {
					w := newWalker(t, s, speed)
					for _, heading := range []float32{0, 40} {
						w.stand(v(0, 0, 3)).run(towards(heading), 15)
						highest := float32(0)
						for w.at().Z > -10 {
							got := w.step(towards(heading)).Flat().Length() * sim.TickRate
							highest = max(highest, w.at().Y)
							if !w.Grounded || abs(got/speed-1) > 0.01 {
								t.Fatalf("%v° at %v: %v m/s of %v, grounded %v", degrees, w.at(), got, speed, w.Grounded)
							}
						}
						if abs(highest-height) > 0.02 || abs(w.at().Y) > 0.001 {
							t.Fatalf("%v°: rose to %v of %v, and ended at %v", degrees, highest, height, w.at())
						}
					}
				}
			})
		}
	}
}

func TestStepsUpToTheLimitAreClimbedAndNoOthers(t *testing.T) {
	limit := rules.Default().Body.StepHeightM
	kinds := map[string]func(s *scene.Scene, height float32){
		"box": func(s *scene.Scene, h float32) { s.Box(v(-40, -1, -40), v(40, h, 0)) },
		"bevelled": func(s *scene.Scene, h float32) {
			s.Profile(-40, 40, zy{0, 0}, zy{0, h - 0.02}, zy{-0.01, h}, zy{-40, h})
		},
		"leaning": func(s *scene.Scene, h float32) { s.Profile(-40, 40, zy{0, 0}, zy{-h / tan(75), h}, zy{-40, h}) },
	}
	for name, build := range kinds {
		for _, height := range []float32{0.03, 0.2, 0.35, limit, limit + 0.01, limit + 0.3} {
			t.Run(name, func(t *testing.T) {
				everywhere(t, func(t *testing.T, s *scene.Scene) {
					s.Floor(40, 20)
					build(s, height)
					for _, speed := range []float32{0.1, 1, 6} {
						w := newWalker(t, s, speed)
						for _, heading := range []float32{0, 20, 70} {
							for _, start := range []float32{0.37, 0.4, 0.43} {
								w.stand(v(0, 0, start))
								ticks := 20 + int(1.2/(speed*-geom.Direction(geom.Degrees(heading), 0).Z)*sim.TickRate)
								for range ticks {
									w.step(towards(heading))
									if !w.Grounded || height > limit && w.at().Y > 0.002 {
										t.Fatalf("%v m step at %v m/s and %v°: at %v, grounded %v", height, speed, heading, w.at(), w.Grounded)
									}
								}
								if height <= limit && (abs(w.at().Y-height) > 0.001 || w.at().Z > -0.7) {
									t.Fatalf("%v m step at %v m/s and %v°: only got to %v", height, speed, heading, w.at())
								}
								if along := speed * float32(ticks-20) / sim.TickRate * tan(heading) * -geom.Direction(geom.Degrees(heading), 0).Z; -w.at().X < 0.95*along-0.001 {
									t.Fatalf("%v m step at %v m/s and %v°: slid only to %v, of %v", height, speed, heading, w.at(), along)
								}
							}
						}
					}
				})
			})
		}
	}
}

func TestStairsKeepSpeedAndContactBothWaysBesideAWall(t *testing.T) {
	for _, riser := range []float32{0.15, 0.2, 0.3} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(20, 10)
			for i := float32(0); i < 12; i++ {
				s.Box(v(-1, 0, -12), v(1, riser*(i+1), -0.3*i))
			}
			s.Wall(v(1, 0, 5), v(1, 0, -12), 8)
			for _, speed := range []float32{0.5, 6.5} {
				w := newWalker(t, s, speed).stand(v(0.6, 0, 2))
				for _, leg := range []struct{ heading, fromZ, toZ, endY float32 }{{-15, 2, -6, 12 * riser}, {195, -6, 2, 0}} {
					w.run(towards(leg.heading), 20)
					for (w.at().Z-leg.toZ)*(leg.fromZ-leg.toZ) > 0 {
						if got := abs(w.step(towards(leg.heading)).Z) * sim.TickRate; !w.Grounded || got < 0.95*speed {
							t.Fatalf("%v m risers at %v: %v m/s of %v, grounded %v", riser, w.at(), got, speed, w.Grounded)
						}
					}
					if abs(w.at().Y-leg.endY) > 0.001 {
						t.Fatalf("%v m risers: ended at %v", riser, w.at())
					}
				}
			}
		})
	}
}

func TestStandingOnASlopeDoesNotDrift(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Profile(-1000, 1000, zy{100, -100 * tan(30)}, zy{-100, 100 * tan(30)})
		w := newWalker(t, s, 4.5).stand(v(0, 0, 0))
		rest := w.Feet
		w.run(sim.Input{}, 60*sim.TickRate)
		if w.Feet != rest || !w.Grounded {
			t.Fatalf("drifted from %v to %v", rest, w.Feet)
		}
	})
}

func TestJumpingAtASteepSlopeGainsNoHeight(t *testing.T) {
	m := rules.Default().Movement
	apex := m.JumpSpeedMps * m.JumpSpeedMps / (2 * m.GravityMps2)
	for _, degrees := range []float32{48, 60, 80} {
		everywhere(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(100, 50)
			for i := float32(0); i < 20; i++ {
				s.Profile(-100, 100, zy{-0.25 * i, 0.25 * i * tan(degrees)}, zy{-0.25 * (i + 1), 0.25 * (i + 1) * tan(degrees)})
			}
			w := newWalker(t, s, 6.5)
			for _, heading := range []float32{0, 35} {
				w.stand(v(0, 0, 3))
				landings := 0
				for tick := range 10 * sim.TickRate {
					in, was := towards(heading), w.Grounded
					in.Buttons = sim.Jump * sim.Buttons(tick%2)
					w.step(in)
					if w.at().Y > apex+0.01 || w.Grounded && w.at().Y > 0.01 {
						t.Fatalf("%v°: got to %v, grounded %v", degrees, w.at(), w.Grounded)
					}
					if w.Grounded && !was {
						landings++
					}
				}
				if landings < 5 {
					t.Fatalf("%v°: landed only %d times", degrees, landings)
				}
			}
		})
	}
}

func TestSlidingIsNeverFasterThanTheInput(t *testing.T) {
	obstacles := map[string]func(s *scene.Scene){
		"wall of boxes": func(s *scene.Scene) {
			for x := float32(-30); x < 5; x++ {
				s.Box(v(x, 0, -1), v(x+1, 1, 0))
				s.Box(v(x, 1, -1), v(x+1, 3, 0))
			}
		},
		"steep bank": func(s *scene.Scene) { s.Profile(-30, 5, zy{0, 0}, zy{-2, 4}) },
		"overhang":   func(s *scene.Scene) { s.Profile(-30, 5, zy{-2, 0}, zy{0.5, 2.5}) },
	}
	for name, build := range obstacles {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, s *scene.Scene) {
				s.Floor(32, 2)
				build(s)
				w := newWalker(t, s, 6)
				for _, heading := range []float32{10, 45, 80} {
					w.stand(v(0, 0, 0.6)).run(towards(heading), 100)
					want := -6 * geom.Direction(geom.Degrees(heading), 0).X
					for range 2 * sim.TickRate {
						if got := w.step(towards(heading)).Length() * sim.TickRate; abs(got-want) > 0.06 || !w.Grounded {
							t.Fatalf("heading %v° at %v: %v m/s, not %v; grounded %v", heading, w.at(), got, want, w.Grounded)
						}
					}
				}
			})
		})
	}
}

func TestSeamsInAWallGiveNoFoothold(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Floor(40, 20)
		for y := float32(0); y < 6; y += 0.38 {
			s.Box(v(-40, y, -1), v(40, y+0.38, 0))
		}
		for _, speed := range []float32{0.1, 1, 6} {
			w := newWalker(t, s, speed)
			for _, heading := range []float32{0, 45, 85, 89.5} {
				w.stand(v(20, 0, 0.36))
				for tick := range 6 * sim.TickRate {
					in := towards(heading)
					if tick > 3*sim.TickRate {
						in.Buttons = sim.Jump * sim.Buttons(tick%2)
					}
					w.step(in)
					if w.Grounded && abs(w.at().Y) > 0.001 || w.at().Y > 0.85 {
						t.Fatalf("at %v m/s and %v°: got to %v, grounded %v", speed, heading, w.at(), w.Grounded)
					}
				}
			}
		}
	})
}

func TestAPlayerCanJumpOutOfASteepGully(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Profile(-20, 20, zy{2, 4}, zy{0, 0}, zy{-2, 4})
		w := newWalker(t, s, 4.5).stand(v(0, 0.5, 0))
		start := w.at()
		w.run(towards(90), sim.TickRate)
		if w.at().X > start.X-4 || !w.Grounded {
			t.Fatalf("walked along the gully only from %v to %v", start, w.at())
		}
		w.run(sim.Input{Buttons: sim.Jump}, 15)
		if w.at().Y < start.Y+0.5 {
			t.Fatalf("jumped only from %v to %v", start, w.at())
		}
	})
}

func TestWalkingOffALedgeFallsNoFasterThanGravity(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Box(v(-5, -9, 0), v(5, 0, 5))
		w := newWalker(t, s, 6).stand(v(0, 0, 2))
		for fall := float32(0); w.at().Y > -3; {
			next := -w.step(towards(0)).Y
			if next > fall+0.06 {
				t.Fatalf("at %v the drop per tick jumped from %v to %v", w.at(), fall, next)
			}
			fall = next
		}
	})
}

func TestSpeedsAndJumpsFollowTheRules(t *testing.T) {
	var s scene.Scene
	s.Floor(100, 50)
	m := rules.Default().Movement
	w := newWalker(t, &s, m.WalkSpeedMps)
	for name, c := range map[string]struct {
		in   sim.Input
		want float32
	}{
		"walk":               {sim.Input{Forward: 127}, m.WalkSpeedMps},
		"diagonal":           {sim.Input{Forward: -128, Right: -128}, m.WalkSpeedMps},
		"half a stick":       {sim.Input{Right: 64}, m.WalkSpeedMps * 64 / 127},
		"sprint":             {sim.Input{Forward: 127, Buttons: sim.Sprint}, m.SprintSpeedMps},
		"sprint backwards":   {sim.Input{Forward: -127, Buttons: sim.Sprint}, m.WalkSpeedMps},
		"crouch":             {sim.Input{Forward: 127, Buttons: sim.Crouch | sim.Sprint}, m.WalkSpeedMps * 0.55},
		"prone":              {sim.Input{Forward: 127, Buttons: sim.Prone | sim.Jump}, m.WalkSpeedMps * 0.25},
		"sprint when firing": {sim.Input{Forward: 127, Buttons: sim.Sprint | sim.Fire}, m.WalkSpeedMps},
	} {
		w.stand(v(0, 0, 0)).run(c.in, 30)
		if got := w.step(c.in).Length() * sim.TickRate; abs(got-c.want) > 0.01 {
			t.Errorf("%s: %v m/s, want %v", name, got, c.want)
		}
	}

	w.stand(v(0, 0, 0))
	highest, airborne := float32(0), 0
	for range 3 * sim.TickRate {
		w.step(sim.Input{Buttons: sim.Jump})
		if !w.Grounded {
			highest, airborne = max(highest, w.at().Y), airborne+1
		}
	}
	flight := 2 * m.JumpSpeedMps / m.GravityMps2
	if abs(highest-m.JumpSpeedMps*flight/4) > 0.05 || abs(float32(airborne)-flight*sim.TickRate) > 2 {
		t.Errorf("holding jump rose %v m and flew %d ticks; want one jump of %v s", highest, airborne, flight)
	}
}

func TestAPlayerInsideAWallIsPushedToTheNearSide(t *testing.T) {
	everywhere(t, func(t *testing.T, s *scene.Scene) {
		s.Floor(10, 5)
		s.Wall(v(-5, 0, 0), v(5, 0, 0), 3)
		w := newWalker(t, s, 4.5)
		for _, z := range []float32{-0.3, -0.02, 0.02, 0.3} {
			w.Player = sim.Player{Feet: s.World(v(1, -0.2, z)), Health: 1}
			w.run(sim.Input{}, 2)
			if w.at().Sub(v(1, 0, 0.355*z/abs(z))).Length() > 0.003 {
				t.Errorf("from z = %v the player went to %v", z, w.at())
			}
		}
	})
}

func TestRandomWalkersInRubbleNeverEnterOrCrossASurface(t *testing.T) {
	for seed := range uint64(12) {
		random := geom.Random(seed)
		s := scene.Scene{Origin: v(float32(seed)*90, 0, -float32(seed)*90)}
		s.Box(v(-10, 0, -10), v(10, 12, 10))
		s.Rubble(&random, 150, 10, 3)
		w := newWalker(t, &s, 6.5)
		for range 8 {
			w.Player = sim.Player{Feet: s.World(v(random.Between(-9, 9), 8, random.Between(-9, 9))), Health: 1}
			var in sim.Input
			for tick := range 20 * sim.TickRate {
				if tick%20 == 0 {
					in = sim.Input{Forward: 127, Yaw: random.Angle(), Buttons: sim.Jump * sim.Buttons(random.Below(2))}
				}
				from := w.Feet.Raised(0.9)
				if moved := w.step(in); w.world.Level().Blocked(from, w.Feet.Raised(0.9)) || moved.Flat().Length() > 0.35 {
					t.Fatalf("seed %d: moved by %v to %v", seed, moved, w.at())
				}
			}
		}
	}
}
