package nav_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

func TestARayStopsAtAWallAndNearestStaysOnItsSide(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 2, 2)
		n := newMatch(t, s).navigator
		if _, isClear := n.Ray(s.World(southRoom), s.World(northRoom)); !isClear {
			t.Error("a ray through the doorway is blocked")
		}
		if end, isClear := n.Ray(s.World(v(-5, 0, 5)), s.World(v(-5, 0, -5))); isClear || !s.Local(end).Sub(v(-5, 0, 0.5)).Within(0.25) {
			t.Errorf("a ray at the wall ends at %v", s.Local(end))
		}
		if at, ok := n.Nearest(s.World(v(-5, 0, 0.16)), 2); !ok || s.Local(at).Z < 0.3 {
			t.Errorf("the nearest place is %v, %v", s.Local(at), ok)
		}
		if at, ok := n.Nearest(s.World(v(0, 0, 12)), 2); ok {
			t.Errorf("4 m off the floor, there is a place at %v", s.Local(at))
		}
	})
}

func TestRandomPlacesAreSpreadOverWhatHasAWayBack(t *testing.T) {
	s := &scene.Scene{}
	bridge(s)
	s.Box(v(30, -4, -10), v(50, -3, 10))
	n, random := newMatch(t, s).navigator, geom.Random(1)
	west := 0
	for range 400 {
		at, ok := n.RandomPlace(&random, v(20, 0, 0), 0)
		near, isNear := n.RandomPlace(&random, v(20, 0, 0), 5)
		if !ok || !isNear || at.Y < -0.01 || near.Sub(v(20, 0, 0)).Length() > 5 {
			t.Fatalf("got %v, %v and %v, %v", at, ok, near, isNear)
		}
		if at.X < 0 {
			west++
		}
	}
	if west < 160 || west > 240 {
		t.Errorf("%d of 400 are in the west half", west)
	}
}

func TestAVehicleTakesTheGapThatIsWideEnough(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		twoRooms(s, 1.6, 4)
		route, arrives := newMatch(t, s).path(southRoom, northRoom, nav.Agent{VehicleRadiusM: 1.2})
		for i := 1; i < len(route); i++ {
			from, to := s.Local(route[i-1].Feet), s.Local(route[i].Feet)
			if x := from.Lerp(to, from.Z/(from.Z-to.Z)).X; from.Z > 0 && to.Z <= 0 && (x < 11 || x > 13) {
				t.Errorf("it crosses the wall at x = %v", x)
			}
		}
		if !arrives {
			t.Error("it does not arrive")
		}
	})
}

func TestCoverHidesFromAThreat(t *testing.T) {
	for heightM, isLow := range map[float32]bool{1.3: true, 3: false} {
		atYaws(t, func(t *testing.T, s *scene.Scene) {
			s.Floor(20, 10)
			s.Box(v(2, 0, -0.3), v(6, heightM, 0.3))
			m := newMatch(t, s)
			eye := s.World(v(4, 1.6, -15))
			cover, ok := m.navigator.Cover(s.World(v(0, 0, -2)), eye, 8)
			if !ok || cover.Low != isLow || !m.world.Level().Blocked(eye, cover.Feet.Raised(1.1)) || !s.Local(cover.Feet).Sub(v(3, 0, 1)).Within(2) {
				t.Errorf("got %+v at %v, %v", cover, s.Local(cover.Feet), ok)
			}
			if cover, ok := m.navigator.Cover(s.World(v(-15, 0, -15)), eye, 8); ok {
				t.Errorf("the floor's edge is cover, at %v", s.Local(cover.Feet))
			}
		})
	}
}

func TestAConfinedPlayerNeverFalls(t *testing.T) {
	atYaws(t, func(t *testing.T, s *scene.Scene) {
		s.Box(v(-4, -1, -1.5), v(4, 0, 1.5))
		m, random := newMatch(t, s), geom.Random(1)
		m.spawn(v(0, 0, 0))
		var wish geom.Vec3
		var walkedM float32
		for tick := range 60 * sim.TickRate {
			if tick%45 == 0 {
				wish = geom.Direction(random.Angle(), 0)
			}
			steering := nav.Steering{Wish: m.navigator.Confine(m.player(), wish), Buttons: sim.Sprint}
			m.step(steering.Input())
			walkedM += m.player().Velocity.Length() / sim.TickRate
		}
		if feet := s.Local(m.player().Feet); feet.Y < -0.1 || walkedM < 100 {
			t.Errorf("after %v m, the player is at %v", walkedM, feet)
		}
	})
}

func TestUnreachableSpawnsAndSectorsAreListed(t *testing.T) {
	s := &scene.Scene{}
	s.Box(v(-20, -1, -10), v(20, 0, 10))
	s.Box(v(0, 0, 0), v(5, 3, 5))    // a roof to drop from
	s.Box(v(30, -1, 0), v(35, 0, 5)) // an island
	s.Fixtures.Sectors = []level.Sector{
		{Name: "yard", Block: s.Block(v(-9, 0, -9), v(-5, 3, -5))},
		{Name: "roof", Block: s.Block(v(1, 3, 1), v(4, 5, 4))},
		{Name: "sky", Block: s.Block(v(-9, 9, -9), v(-5, 12, -5))},
	}
	m := newMatch(t, s, v(-15, 0, 0), v(15, 4, 0), v(2, 3, 2), v(32, 0, 2), v(60, 0, 0))
	var got []string
	for _, problem := range m.navigator.Unreachable() {
		got = append(got, strings.SplitN(problem.String(), ";", 2)[0])
	}
	want := []string{
		"the spawn point at (32.0, 0.0, 2.0) has no way to where the other players are",
		"the spawn point at (60.0, 0.0, 0.0) has no ground near it with room for a player",
		`the sector "roof" at (2.5, 4.0, 2.5) cannot be reached from every spawn point`,
		`the sector "sky" at (-7.0, 10.5, -7.0) has no ground in it with room for a player`,
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q", got)
	}
}

// pillars returns a match on a floor with many things to walk round.
func pillars(t testing.TB) *match {
	s := &scene.Scene{}
	s.Floor(24, 8)
	for i := range 100 {
		at := v(float32(i%10*4-20+i/10%2*2), 0, float32(i/10*4-20))
		s.Box(at, at.Add(v(1, 3, 1)))
	}
	return newMatch(t, s)
}

func TestSearchesKeepToTheBudgetAndAllEnd(t *testing.T) {
	m := pillars(t)
	m.navigator.NodesPerTick = 40
	followers := make([]nav.Follower, 12)
	player := sim.Player{Feet: v(-22, 0, -22), Health: 100, Grounded: true}
	var ticks []int
	for tick := 0; len(ticks) < len(followers)-4; tick++ {
		m.navigator.Update(nil)
		for i := range followers {
			had := len(followers[i].Route()) > 0
			followers[i].SetGoal(v(22, 0, 22))
			if followers[i].Steer(m.navigator, &player).Status == nav.Moving && !had && i >= 4 {
				ticks = append(ticks, tick)
			}
			if i < 4 && len(followers[i].Route()) > 0 { // these ask again at once, and must not starve the others
				followers[i] = nav.Follower{}
			}
		}
		if tick > 1000 {
			t.Fatalf("only %d followers have a route", len(ticks))
		}
	}
	if ticks[0] == 0 || ticks[len(ticks)-1] < len(followers) {
		t.Errorf("the routes came at the ticks %v", ticks)
	}
}

func TestASteadyStateAllocatesNothing(t *testing.T) {
	m := pillars(t)
	m.spawn(v(-22, 0, -22))
	m.build(v(-22, 0, -15))
	var route []nav.Waypoint
	var walls []nav.Wall
	n, p := m.navigator, m.player()
	work := func() {
		random := geom.Random(1)
		for i := range 20 {
			n.Update(m.now.Entities[:i%2])
			goal, _ := n.RandomPlace(&random, p.Feet, 0)
			route, _ = n.Path(route, p.Feet, goal, nav.Agent{VehicleRadiusM: float32(i % 2)})
			walls = n.AppendWalls(walls[:0], goal, 4)
			n.Cover(goal, p.Feet, 8)
			n.Confine(p, v(1, 0, 0))
			n.Reachable(p.Feet, goal)
			p.Life++
			m.follower.SetGoal(goal)
			m.follower.Steer(n, p)
		}
	}
	if count := testing.AllocsPerRun(2, work); count > 0 || len(route) < 2 {
		t.Errorf("%v allocations, for a route of %d", count, len(route))
	}
}
