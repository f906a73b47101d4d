package nav_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var v = geom.V

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// atYaws runs a test on the grid, and turned and moved off it.
func atYaws(t *testing.T, test func(t *testing.T, s *scene.Scene)) {
	t.Run("aligned", func(t *testing.T) { test(t, &scene.Scene{}) })
	t.Run("turned", func(t *testing.T) { test(t, &scene.Scene{Origin: v(1000.1, 50, -700.3), Yaw: geom.Degrees(37)}) })
}

// bridge adds two platforms 20 m wide, joined by a bridge 3 m wide and 20 m long.
func bridge(s *scene.Scene) {
	s.Box(v(-30, -1, -10), v(-10, 0, 10))
	s.Box(v(10, -1, -10), v(30, 0, 10))
	s.Box(v(-10, -0.5, 4), v(10, 0, 7))
}

// twoRooms adds a floor with a wall across it at z = 0, which has a doorway of a width at x = 0, and another at x = 12.
func twoRooms(s *scene.Scene, widthM, otherWidthM float32) {
	s.Box(v(-16, -1, -8), v(16, 0, 8))
	s.Box(v(-17, 0, -0.15), v(-widthM/2, 3, 0.15))
	s.Box(v(widthM/2, 0, -0.15), v(12-otherWidthM/2, 3, 0.15))
	s.Box(v(12+otherWidthM/2, 0, -0.15), v(17, 3, 0.15))
}

// A match is a scene with one player in it.
type match struct {
	t         testing.TB
	scene     *scene.Scene
	world     *sim.World
	mesh      *nav.Mesh
	navigator *nav.Navigator
	now, next *sim.Frame
	follower  nav.Follower
	// during, if set, is called before each tick of a walk.
	during func(tick int)
}

var playerID = sim.NewID(0, 1)

// worldOf returns a world with the library's mechanics that a level's triggers need.
func worldOf(t testing.TB, l *level.Level, r rules.Rules) *sim.World {
	t.Helper()
	var g *game.Game
	if names := library.ForLevel(l); len(names) > 0 {
		files, err := library.With(nil, names...)
		check(t, err)
		compiled, err := scripted.Compile(nil, files)
		check(t, err)
		g = compiled.Game
	}
	world, err := g.NewWorld(l, r, 1)
	check(t, err)
	return world
}

func newMatch(t testing.TB, s *scene.Scene, spawns ...geom.Vec3) *match {
	t.Helper()
	return newMatchUnder(t, s, rules.Default(), spawns...)
}

func newMatchUnder(t testing.TB, s *scene.Scene, r rules.Rules, spawns ...geom.Vec3) *match {
	t.Helper()
	var points []level.Spawn
	for _, feet := range spawns {
		points = append(points, level.Spawn{Feet: s.World(feet)})
	}
	l, err := s.Bake(t).WithSpawns(points)
	check(t, err)
	m := &match{t: t, scene: s, world: worldOf(t, l, r), next: &sim.Frame{}}
	m.mesh, err = nav.Bake(t.Context(), m.world, nav.Options{})
	check(t, err)
	m.navigator = nav.NewNavigator(m.mesh, m.world)
	m.now = m.world.NewFrame(0)
	m.step(sim.Input{}, sim.Command{Kind: sim.Join, Player: playerID, Team: sim.TeamA})
	return m
}

func (m *match) player() *sim.Player { return &m.now.Players[0] }

func (m *match) step(in sim.Input, commands ...sim.Command) {
	m.world.Advance(m.next, m.now, []sim.Input{in}, commands)
	m.now, m.next = m.next, m.now
	m.navigator.Update(m.now.Entities)
}

func (m *match) spawn(feet geom.Vec3) {
	m.step(sim.Input{}, sim.Command{Kind: sim.Spawn, Player: playerID, Feet: m.scene.World(feet).Raised(0.1)})
}

// build puts sandbags across the scene's Z.
func (m *match) build(at geom.Vec3) {
	m.step(sim.Idle(m.player()), sim.Command{Kind: sim.Place, What: sim.Buildable, Team: sim.TeamA, Feet: m.scene.World(at), Yaw: m.scene.Yaw})
}

// follow steers towards a goal until the follower has ended, and returns its status and the places on the way.
func (m *match) follow(to geom.Vec3) (nav.Status, []geom.Vec3) {
	m.follower.SetGoal(m.scene.World(to))
	var way []geom.Vec3
	for tick := range 90 * sim.TickRate {
		if m.during != nil {
			m.during(tick)
		}
		s := m.follower.Steer(m.navigator, m.player())
		if s.Status == nav.Arrived || s.Status == nav.NoRoute || !m.player().Alive() {
			return s.Status, way
		}
		if !s.Exact {
			s.Buttons |= sim.Sprint
		}
		m.step(s.Input())
		way = append(way, m.scene.Local(m.player().Feet))
	}
	return nav.Moving, way
}

// walk fails unless a player gets from one place to another unharmed. It returns the places on the way.
func (m *match) walk(from, to geom.Vec3) []geom.Vec3 {
	m.t.Helper()
	m.spawn(from)
	status, way := m.follow(to)
	feet := m.scene.Local(m.player().Feet)
	if status != nav.Arrived || feet.Sub(to).Length() > 0.6 || m.player().Health != 100 {
		m.t.Fatalf("from %v to %v, the follower is %v at %v with %d health", from, to, status, feet, m.player().Health)
	}
	return way
}

// path returns a route, in the world's coordinates, and whether it arrives.
func (m *match) path(from, to geom.Vec3, agent nav.Agent) ([]nav.Waypoint, bool) {
	return m.navigator.Path(nil, m.scene.World(from), m.scene.World(to), agent)
}

func (m *match) reachable(from, to geom.Vec3) bool {
	return m.navigator.Reachable(m.scene.World(from), m.scene.World(to))
}

// walkBy is walk, on a route that has a kind of link.
func (m *match) walkBy(kind nav.LinkKind, from, to geom.Vec3) {
	m.t.Helper()
	route, _ := m.path(from, to, nav.Agent{})
	if !slices.ContainsFunc(route, func(w nav.Waypoint) bool { return w.Link != nil && w.Link.Kind == kind }) {
		m.t.Fatalf("the route from %v to %v has no %v: %v", from, to, kind, route)
	}
	m.walk(from, to)
}

func passes(way []geom.Vec3, near geom.Vec3, withinM float32) bool {
	return slices.ContainsFunc(way, func(p geom.Vec3) bool { return p.Sub(near).Flat().Within(withinM) })
}
