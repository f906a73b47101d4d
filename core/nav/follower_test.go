package nav_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navtrial"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestSeededWalksArrive(t *testing.T) {
	for name, build := range map[string]func(*scene.Scene){
		"bridge": bridge,
		"rubble": func(s *scene.Scene) {
			s.Floor(16, 4)
			s.Rubble(new(geom.Random(1)), 80, 14, 1.5)
		},
		"hills": func(s *scene.Scene) {
			s.HeightField(24, 1, func(x, z float32) float32 { return 1.6 * (scene.Hills(x+90, z) - scene.Hills(90, 0)) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			atYaws(t, func(t *testing.T, s *scene.Scene) {
				build(s)
				m := newMatch(t, s, v(15, 3, 5), v(0, 1, 0))
				result, err := navtrial.Run(t.Context(), m.world, m.mesh, navtrial.Options{Pairs: 100, Seed: 1})
				check(t, err)
				if result.Arrived < 99 || result.Hurt > 0 || result.RouteM < 1000 {
					t.Errorf("%+v", result)
				}
			})
		})
	}
}

// clutter adds slabs, thin ramps and open stairs that cut through each other at all angles.
func clutter(s *scene.Scene, random *geom.Random) {
	for range 70 {
		s.Origin = v(random.Between(-14, 14), random.Between(-1, 1)*random.Between(0, 4), random.Between(-14, 14))
		s.Yaw = random.Angle()
		x, z := random.Between(0.1, 3), random.Between(0.5, 4)
		switch random.Below(4) {
		case 0:
			s.Profile(-x, x, [2]float32{-z, 0}, [2]float32{z, random.Between(0, 2.4) * z})
		case 1:
			step := v(0, random.Between(0.1, 0.45), random.Between(0.2, 0.6))
			for i := range 8 {
				at := step.Scale(float32(i))
				s.Box(at.Add(v(-x/2, -0.3, 0)), at.Add(v(x/2, 0, step.Z)))
			}
		default:
			s.Box(v(-x, -random.Between(0.1, 2), -z), v(x, 0, z))
		}
	}
	s.Origin, s.Yaw = geom.Vec3{}, 0
}

// These have steps that work from one spot only, ramps over floors, and jumps from under low ceilings.
func TestWalksThroughClutterOverAVoidArrive(t *testing.T) {
	for _, seed := range []geom.Random{390, 621, 1083} {
		s := &scene.Scene{}
		clutter(s, &seed)
		var spawns []geom.Vec3
		for _, face := range s.Faces {
			spawns = append(spawns, face.Bounds().Center())
		}
		m := newMatch(t, s, spawns[:400]...)
		result, err := navtrial.Run(t.Context(), m.world, m.mesh, navtrial.Options{Pairs: 200, Seed: 1})
		check(t, err)
		if result.Arrived < 198 || result.Links["jump"] < 50 {
			t.Errorf("%+v", result)
		}
	}
}

func TestATrialCountsThoseWhoDoNotArrive(t *testing.T) {
	s := &scene.Scene{}
	bridge(s)
	m := newMatch(t, s, v(20, 0, 0))
	straightOn := func(goal geom.Vec3, _ uint64) navtrial.Walker {
		return func(f *sim.Frame) sim.Input {
			yaw, _ := geom.Aim(goal.Sub(f.Players[0].Feet))
			return sim.Input{Forward: sim.MaxAxis, Yaw: yaw}
		}
	}
	result, err := navtrial.Run(t.Context(), m.world, m.mesh, navtrial.Options{Pairs: 40, Seed: 1, NewWalker: straightOn})
	check(t, err)
	if falls := len(result.Failures); falls < 8 || falls+result.Arrived != 40 || result.Failures[0].Why != "died" {
		t.Errorf("%+v", result)
	}
}

func TestARouteKeepsOffTheEdgesOfABridge(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		bridge(s)
		for _, p := range newMatch(t, s).walk(v(-20, 0, -8), v(20, 0, -8)) {
			if geom.V(max(p.X-10, -10-p.X, 0), 0, max(min(p.Z-4, 7-p.Z), 0)).Length() < 0.4 {
				t.Fatalf("the player is at %v", p)
			}
		}
	})
}

func TestWaysThatOnlyJustFit(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 0.76, 0.66)
		m := newMatch(t, s)
		if way := m.walk(v(12, 0, 5), v(12, 0, -5)); !passes(way, v(0, 0, 0), 0.3) {
			t.Error("the player did not take the doorway that a body fits through")
		}
	})
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 2, 0)
		s.Box(v(-1, 1.4, -2), v(1, 3, 2))
		newMatch(t, s).walk(v(-5, 0, 5), v(-5, 0, -5)) // crouching
	})
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		s.Box(v(-12, -1, -3), v(-6, 0, 3))
		s.Box(v(6, -1, -3), v(12, 0, 3))
		s.Box(v(-6, -1, -0.25), v(6, 0, 0.25))
		newMatch(t, s).walk(v(-9, 0, 2), v(9, 0, -2)) // over a beam
	})
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		s.Box(v(-8, -1, -4), v(0, 0, 4))
		s.Box(v(4.2, 3, -4), v(10, 4.2, 4))
		for step := range 14 { // steep, narrow and open
			x := 0.3 * float32(step)
			s.Box(v(x, x+0.25, 0), v(x+0.3, x+0.3, 0.9))
		}
		m := newMatch(t, s)
		m.walk(v(-5, 0, -3), v(8, 4.2, -3))
		m.walk(v(8, 4.2, -3), v(-5, 0, -3))
	})
}

func TestJumpsAndDropsAreThoseThatAPlayerCanMakeUnharmed(t *testing.T) {
	start := v(-3, 0, 0)
	for _, c := range []struct {
		name        string
		gapM, riseM float32
		kind        nav.LinkKind
		back        bool
	}{
		{"a gap", 3, 0, nav.Jump, true}, {"a wide gap", 6, 0, 0, false},
		{"a ledge", 0, 1, nav.Jump, true}, {"a tall ledge", 0, 1.6, 0, true},
		{"a drop", 0, -3, nav.Drop, false}, {"a drop that harms", 0, -4.2, 0, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			atYaws(t, func(t *testing.T, s *scene.Scene) {
				s.Box(v(-6, -6, -3), v(0, 0, 3))
				s.Box(v(c.gapM, -7, -3), v(c.gapM+6, c.riseM, 3))
				m, goal := newMatch(t, s), v(c.gapM+3, c.riseM, 0)
				if there, back := m.reachable(start, goal), m.reachable(goal, start); there != (c.kind != 0) || back != c.back {
					t.Fatalf("there is a way there: %v, and back: %v", there, back)
				}
				if c.kind != 0 {
					m.walkBy(c.kind, start, goal)
					return
				}
				m.spawn(start)
				if status, _ := m.follow(goal); status != nav.NoRoute || !passes([]geom.Vec3{s.Local(m.player().Feet)}, v(-0.7, 0, 0), 0.7) {
					t.Errorf("the follower is %v at %v, and should wait at the near side", status, s.Local(m.player().Feet))
				}
			})
		})
	}
}

// tower adds a floor, and a block 6 m tall from x = 0.
func tower(s *scene.Scene) (below, above geom.Vec3) {
	s.Box(v(-12, -1, -6), v(0, 0, 6))
	s.Box(v(0, -1, -6), v(8, 6, 6))
	return v(-9, 0, 4), v(5, 6, -4)
}

func TestAHighJumpReachesAHighLedge(t *testing.T) {
	for jumpMps, riseM := range map[float32]float32{9: 2, 11: 3} {
		atYaws(t, func(t *testing.T, s *scene.Scene) {
			r := rules.Default()
			r.Movement.JumpSpeedMps = jumpMps
			s.Box(v(-6, -6, -3), v(0, 0, 3))
			s.Box(v(0, -7, -3), v(6, riseM, 3))
			newMatchUnder(t, s, r).walkBy(nav.Jump, v(-3, 0, 0), v(3, riseM, 0))
		})
	}
}

func TestLaddersAndLiftsLeadUpAndDown(t *testing.T) {
	lift := func(usable bool, pauseS float32) func(*scene.Scene) {
		return func(s *scene.Scene) {
			deck := s.Block(v(-2.5, 0, -1.2), v(-0.05, 0.2, 1.2))
			s.Fixtures.Movers = []level.Mover{{Block: deck, Travel: v(0, 5.8, 0), Seconds: 3, Usable: usable, PauseS: pauseS}}
		}
	}
	for _, c := range []struct {
		kind nav.LinkKind
		add  func(*scene.Scene)
	}{
		{nav.Ladder, func(s *scene.Scene) {
			s.Fixtures.Ladders = []level.Ladder{{Foot: s.World(v(0, 0, 0)), Yaw: s.Yaw + geom.Degrees(-90), HeightM: 6, WidthM: 0.6}}
		}},
		{nav.Lift, lift(true, 0)},
		{nav.Lift, lift(false, 1.5)},
	} {
		t.Run(c.kind.String(), func(t *testing.T) {
			atYaws(t, func(t *testing.T, s *scene.Scene) {
				below, above := tower(s)
				c.add(s)
				m := newMatch(t, s)
				m.walkBy(c.kind, above, below)
				m.walkBy(c.kind, above, below) // the lift must be called
				m.walkBy(c.kind, below, above)
			})
		})
	}
}

func TestADrawbridgeIsLoweredAndAPlankIsCrossedWhileItLasts(t *testing.T) {
	gap := func(s *scene.Scene) level.Block {
		s.Box(v(-4, -1, 4), v(4, 0, 12))
		s.Box(v(-4, -1, -12), v(4, 0, -4))
		return s.Block(v(-1, -0.2, -4), v(1, 0, 4))
	}
	near, far := v(2, 0, 9), v(2, 0, -9)
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		s.Fixtures.Movers = []level.Mover{{Block: gap(s), Hinge: v(0, 0, 4), TiltDeg: 80, Seconds: 2, Usable: true}}
		m := newMatch(t, s)
		m.step(sim.Input{}, sim.Command{Kind: sim.Switch, Entity: m.now.Entities[0].ID, Open: true})
		m.walkBy(nav.Bridge, near, far)
	})
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		s.Fixtures.Destructibles = []level.Destructible{{Block: gap(s), Health: 10}}
		m := newMatch(t, s)
		m.walkBy(nav.Breakable, near, far)
		m.step(sim.Input{}, sim.Command{Kind: sim.Remove, Entity: m.now.Entities[0].ID})
		if _, arrives := m.path(near, far, nav.Agent{}); arrives {
			t.Error("a route leads over the plank that is gone")
		}
	})
}

var southRoom, northRoom, nearDoorway, farDoorway = v(0, 0, 5), v(0, 0, -5), v(0, 0, 0), v(12, 0, 0)

func TestADoorIsOpenedUnlessItIsLocked(t *testing.T) {
	for usable, doorway := range map[bool]geom.Vec3{true: nearDoorway, false: farDoorway} {
		atYaws(t, func(t *testing.T, s *scene.Scene) {
			twoRooms(s, 1.1, 2)
			leaf := s.Block(v(-0.55, 0, -0.04), v(0.55, 2.2, 0.04))
			s.Fixtures.Movers = []level.Mover{{Block: leaf, Hinge: v(-0.55, 0, 0), SwingDeg: 90, Seconds: 0.8, Usable: usable}}
			for _, ends := range [][2]geom.Vec3{{southRoom, northRoom}, {northRoom, southRoom}} {
				if !passes(newMatch(t, s).walk(ends[0], ends[1]), doorway, 1) {
					t.Errorf("the player did not take the doorway at %v", doorway)
				}
			}
		})
	}
}

func TestDestructiblesAndBuildablesChangeRoutes(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 2, 2)
		s.Fixtures.Destructibles = []level.Destructible{{Block: s.Block(v(-1, 0, -0.1), v(1, 3, 0.1)), Health: 10}}
		m := newMatch(t, s)
		expect := func(doorway geom.Vec3, when string) {
			t.Helper()
			if !passes(m.walk(southRoom, northRoom), doorway, 1) {
				t.Errorf("%s, the player did not take the doorway at %v", when, doorway)
			}
		}
		expect(farDoorway, "with the wall")
		m.step(sim.Input{}, sim.Command{Kind: sim.Remove, Entity: m.now.Entities[0].ID})
		expect(nearDoorway, "without it")
		m.during = func(tick int) {
			if tick == 15 {
				m.build(nearDoorway)
			}
		}
		expect(farDoorway, "with sandbags built on the way")
		m.during = nil
		m.build(farDoorway)
		m.spawn(southRoom)
		if status, _ := m.follow(northRoom); status != nav.NoRoute {
			t.Errorf("with both doorways blocked, the follower is %v", status)
		}
	})
}

func trigger(s *scene.Scene, mechanic string, low, high geom.Vec3, values ...level.Value) {
	s.Fixtures.Triggers = append(s.Fixtures.Triggers, level.Trigger{Name: mechanic, Block: s.Block(low, high), Values: values})
}

func TestJumpPadsAndTeleportersAreLinks(t *testing.T) {
	for name, value := range map[string]func(s *scene.Scene) (string, level.Value){
		"straight up": func(*scene.Scene) (string, level.Value) {
			return "jump_pad", level.Value{Name: "speed", Kind: level.NumberValue, Number: 17}
		},
		"to a target": func(s *scene.Scene) (string, level.Value) {
			return "jump_pad", level.Value{Name: "target", Kind: level.PointValue, Vector: s.World(v(4, 6, 2))}
		},
		"a teleporter": func(s *scene.Scene) (string, level.Value) {
			return "teleporter", level.Value{Name: "exit", Kind: level.PointValue, Vector: s.World(v(4, 6, 2))}
		},
	} {
		t.Run(name, func(t *testing.T) {
			atYaws(t, func(t *testing.T, s *scene.Scene) {
				below, above := tower(s)
				mechanic, value := value(s)
				trigger(s, mechanic, v(-4, 0, -1), v(-2, 0.5, 1), value)
				m := newMatch(t, s)
				m.walkBy(nav.Trigger, below, above)
				for _, p := range m.walk(v(-3, 0, 4), v(-3, 0, -4)) {
					if p.Y > 0.2 {
						t.Fatalf("a player who only had to pass it is at %v", p)
					}
				}
			})
		})
	}
}

func TestADamageZoneIsAvoided(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 2, 2)
		trigger(s, "damage_zone", v(-2, 0, -2), v(2, 2, 2))
		trigger(s, "harmless", v(-20, 0, -20), v(20, 9, 20))
		m := newMatch(t, s)
		m.walk(southRoom, northRoom)
		if !m.mesh.InHazard(s.World(nearDoorway)) || m.mesh.InHazard(s.World(farDoorway)) {
			t.Error("the hazard is not the damage zone alone")
		}
	})
}

func TestWaterIsSwumOnlyWhereThatSavesMuch(t *testing.T) {
	for halfM, swims := range map[float32]bool{6: false, 50: true} {
		atYaws(t, func(t *testing.T, s *scene.Scene) {
			s.Box(v(-halfM-4, -4, -9), v(halfM+4, 0, -3))
			s.Box(v(-halfM-4, -4, 3), v(halfM+4, 0, 9))
			s.Box(v(halfM, -4, -3), v(halfM+4, 0, 3))
			s.Box(v(-halfM-4, -4, -3), v(-halfM, 0, 3))
			s.Box(v(-halfM, -5, -3), v(halfM, -4, 3))
			s.Fixtures.Waters = []level.Water{{Block: s.Block(v(-halfM, -4, -3), v(halfM, -0.4, 3))}}
			m := newMatch(t, s)
			if got := passes(m.walk(v(0, 0, 6), v(0, 0, -6)), v(0, 0, 0), 3); got != swims {
				t.Errorf("in a pool %v m long, the player swam: %v", 2*halfM, got)
			}
		})
	}
}

func TestAPlayerWhoIsThrownOffTheRouteFindsAnother(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 2, 2)
		m := newMatch(t, s)
		m.during = func(tick int) {
			if tick == 20 {
				m.player().Feet = s.World(v(-3.5, 0, 1))
			}
		}
		m.walk(southRoom, northRoom)
	})
}
