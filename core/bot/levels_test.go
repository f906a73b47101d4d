package bot_test

import (
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/bot/bottest"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	goals "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// watch plays a match for some seconds.
func watch(m *match, seconds int) *bottest.Watcher {
	w := bottest.NewWatcher(m.World)
	for range seconds * sim.TickRate {
		events := m.tick()
		w.Observe(m.now, events)
	}
	return w
}

// facing bakes a scene, with a row of five spawn points for each team at plus and minus a point.
func facing(t *testing.T, s *scene.Scene, at geom.Vec3, gapM float32) *level.Level {
	var spawns []level.Spawn
	for i := float32(-2); i <= 2; i++ {
		spawns = append(spawns, level.Spawn{Team: 1, Feet: s.World(geom.V(-at.X, at.Y, i*gapM))},
			level.Spawn{Team: 2, Feet: s.World(geom.V(at.X, at.Y, i*gapM))})
	}
	l, err := s.Bake(t).WithSpawns(spawns)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// bridge is two platforms, high in the air, and a bridge of 3 m between them.
func bridge(t *testing.T, yaw geom.Angle) *level.Level {
	s := scene.Scene{Yaw: yaw}
	s.Box(geom.V(-25, -1, -6), geom.V(-13, 0, 6))
	s.Box(geom.V(13, -1, -6), geom.V(25, 0, 6))
	s.Box(geom.V(-13, -1, -1.5), geom.V(13, 0, 1.5))
	return facing(t, &s, geom.V(22, 0, 0), 2)
}

// steppingStones is a row of small platforms at a slant, with jumps between them. A wall on each end hides the teams, so
// that they meet in a crowd in the middle.
func steppingStones(t *testing.T) *level.Level {
	s := scene.Scene{Yaw: 3000}
	for _, side := range []float32{-1, 1} {
		box := func(fromX, toX, topY, halfZ float32) {
			s.Box(geom.V(min(side*fromX, side*toX), -1, -halfZ), geom.V(max(side*fromX, side*toX), topY, halfZ))
		}
		box(3, 5, 0.4, 1)
		box(7, 12, 0, 2.5)
		box(9, 9.4, 2.5, 1.4)
	}
	s.Box(geom.V(-1.2, -1, -1.2), geom.V(1.2, 0, 1.2))
	return facing(t, &s, geom.V(11, 0, 0), 0.9)
}

// ramps is two towers, each with a narrow ramp down to a small floor, and no rail anywhere.
func ramps(t *testing.T) *level.Level {
	s := scene.Scene{Yaw: 7000}
	s.Box(geom.V(-3, -1, -3), geom.V(3, 0, 3))
	for _, side := range []float32{-1, 1} {
		s.Quad(geom.V(3*side, 0, -0.7), geom.V(11*side, 7, -0.7), geom.V(11*side, 7, 0.7), geom.V(3*side, 0, 0.7))
		s.Box(geom.V(13*side-2, 6, -2.5), geom.V(13*side+2, 7, 2.5))
	}
	return facing(t, &s, geom.V(14, 7, 0), 0.9)
}

// mesa is a plateau with vehicles and guns, a wall across most of it, and a drop all round.
func mesa(t *testing.T) *level.Level {
	s := scene.Scene{}
	s.Box(geom.V(-60, -1, -18), geom.V(60, 0, 18))
	s.Box(geom.V(-1, 0, -18), geom.V(1, 4, 10))
	for _, side := range []float32{-1, 1} {
		for i, name := range []string{"jeep", "tank", "truck", "machine_gun_nest"} {
			spawn := level.VehicleSpawn{Vehicle: name, Ground: geom.V(side*(50-10*float32(i/3)), 0, float32(8*i-12)), Yaw: geom.Degrees(90 * side)}
			s.Fixtures.Vehicles = append(s.Fixtures.Vehicles, spawn)
		}
	}
	return facing(t, &s, geom.V(57, 0, 0), 4)
}

// withLibrary returns a world that has some of the library's mechanics, and those that its level needs.
func withLibrary(t *testing.T, l *level.Level, names ...string) *sim.World {
	files, err := library.With(nil, append(library.ForLevel(l), names...)...)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := scripted.Compile(nil, files)
	if err != nil {
		t.Fatal(err)
	}
	world, err := compiled.Game.NewWorld(l, rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestBotsNeitherFallNorGetStuck(t *testing.T) {
	for _, c := range []struct {
		name     string
		world    *sim.World
		noRoutes bool
	}{
		{name: "bridge", world: withLibrary(t, bridge(t, 0))},
		{name: "bridge with no routes", world: withLibrary(t, bridge(t, 5000)), noRoutes: true},
		{name: "bridge with mechanics", world: withLibrary(t, bridge(t, 5000), "dash", "double_jump", "slide", "vault")},
		{name: "stepping stones", world: withLibrary(t, steppingStones(t))},
		{name: "ramps", world: withLibrary(t, ramps(t))},
		{name: "ramps with no routes", world: withLibrary(t, ramps(t)), noRoutes: true},
		{name: "mesa", world: withLibrary(t, mesa(t))},
	} {
		for _, skill := range []bot.Skill{bot.Normal, bot.Hard} {
			t.Run(c.name+"/"+skill.String(), func(t *testing.T) {
				m := matchIn(t, c.world, 16, 1)
				m.noRoutes = c.noRoutes
				for _, b := range m.bots {
					b.SetSkill(skill)
				}
				watch(m, 90).Check(t)
			})
		}
	}
}

// alone returns a match of one bot, which starts at a point.
func alone(t *testing.T, s *scene.Scene, feet geom.Vec3, seed uint64) *match {
	l, err := s.Bake(t).WithSpawns([]level.Spawn{{Feet: feet}})
	if err != nil {
		t.Fatal(err)
	}
	m := matchIn(t, withLibrary(t, l), 1, seed)
	m.order(sim.Command{Kind: sim.Spawn, Player: m.now.ID(0), Feet: feet})
	return m
}

func TestABotGetsDownFromAPostThatNoRouteLeaves(t *testing.T) {
	var s scene.Scene
	s.Box(geom.V(-1, -1, -1), geom.V(3.5, 0, 3.5))
	s.Box(geom.V(-0.3, 0, -0.3), geom.V(0.3, 3, 0.3))
	for seed := range uint64(10) {
		m := alone(t, &s, geom.V(0, 3, 0), seed)
		m.noRoutes = seed%2 == 0
		if w := watch(m, 11); w.Deaths > 0 || len(w.Stuck) > 0 || m.now.Players[0].Feet.Y > 1 {
			t.Errorf("with seed %d the bot is at %v: %q %q", seed, m.now.Players[0].Feet, w.Falls, w.Stuck)
		}
	}
}

func TestABotDrivesRoundObstaclesToItsGoal(t *testing.T) {
	for _, vehicle := range []string{"jeep", "truck", "tank"} {
		var s scene.Scene
		s.Floor(100, 100)
		s.Box(geom.V(-25, 0, -22), geom.V(12, 3, -20))
		s.Box(geom.V(-5, 0, -52), geom.V(40, 3, -50))
		s.Fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: vehicle}}
		m, goal := alone(t, &s, geom.V(2.2, 0, 0), 1), geom.V(10, 0, -80)
		m.inputs[0] = sim.Input{Buttons: sim.Use}
		m.order()
		m.bots[0].SetGoals([]goals.Goal{{At: goal, RadiusM: 2}})
		isThere := func() bool { return m.now.Players[0].Feet.Sub(goal).Length() < 8 }
		for m.now.Players[0].Vehicle != 0 && !isThere() && m.now.Age < 50*sim.TickRate {
			m.tick()
		}
		if p := &m.now.Players[0]; !isThere() || !p.Driving() {
			t.Errorf("the driver of the %s is at %v after %d ticks, in vehicle %d", vehicle, p.Feet, m.now.Age, p.Vehicle)
		}
	}
}

func TestABotRunsALongStraightRouteWithoutAHalt(t *testing.T) {
	var s scene.Scene
	s.Box(geom.V(-1.5, -1, -90), geom.V(1.5, 0, 2))
	for seed := range uint64(10) {
		m, goal := alone(t, &s, geom.Vec3{}, seed), geom.V(0, 0, -88)
		m.bots[0].SetGoals([]goals.Goal{{At: goal}})
		walkTicks := uint32(-goal.Z / m.Rules().Movement.WalkSpeedMps * sim.TickRate)
		for m.now.Players[0].Feet.Sub(goal).Length() > 1 && m.now.Age <= walkTicks {
			m.tick()
		}
		if m.now.Age > walkTicks {
			t.Errorf("with seed %d it is only at %v", seed, m.now.Players[0].Feet)
		}
	}
}
