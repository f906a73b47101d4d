package spawns

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
)

func worldOf(t *testing.T, l *level.Level, err error) *sim.World {
	t.Helper()
	matchtest.Check(t, err)
	world, err := game.NewWorld(l, rules.Default(), 1)
	matchtest.Check(t, err)
	return world
}

// platform is a square of 60 m with nothing around it.
func platform(t *testing.T, fixtures level.Fixtures, points ...level.Spawn) *sim.World {
	t.Helper()
	corners := []geom.Vec3{geom.V(-30, 0, -30), geom.V(-30, 0, 30), geom.V(30, 0, 30), geom.V(30, 0, -30)}
	l, err := level.Bake(level.Source{Name: "platform", Spawns: points, Fixtures: fixtures, Faces: []level.Face{
		{Triangle: geom.Triangle{A: corners[0], B: corners[1], C: corners[2]}},
		{Triangle: geom.Triangle{A: corners[0], B: corners[2], C: corners[3]}},
	}})
	return worldOf(t, l, err)
}

// spawnAll spawns some players in one tick, and returns them a second later.
func spawnAll(t *testing.T, world *sim.World, teams match.Teams, count int) []sim.Player {
	t.Helper()
	points, err := New(world, teams, 1)
	matchtest.Check(t, err)
	frame, next := world.NewFrame(0), new(sim.Frame)
	var commands []sim.Command
	for slot := range count {
		team := sim.Solo
		if teams != match.FreeForAll {
			team = sim.TeamA + sim.Team(slot%teams.Count())
		}
		at := points.Pick(frame, team)
		id := sim.NewID(slot, 1)
		commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: team}, sim.Command{Kind: sim.Spawn, Player: id, Feet: at.Feet})
	}
	for range sim.TickRate {
		world.Advance(next, frame, make([]sim.Input, count), commands)
		frame, next = next, frame
		commands = nil
	}
	for _, p := range frame.Players {
		if !p.Grounded || int(p.Health) != world.Rules().Body.Health {
			t.Fatalf("a second after spawning, a player at %v has %d health, and is grounded: %v", p.Feet, p.Health, p.Grounded)
		}
	}
	return frame.Players
}

func nearestEnemiesM(players []sim.Player) (leastM float32) {
	leastM = level.MaxCoordinateM
	for i, p := range players {
		for _, other := range players[:i] {
			if !p.Team.Allied(other.Team) {
				leastM = min(leastM, p.Feet.Sub(other.Feet).Length())
			}
		}
	}
	return leastM
}

func TestEnemiesSpawnApartOnTheBuiltInMaps(t *testing.T) {
	for name, wantM := range map[string]map[match.Teams]float32{
		"courtyard": {3: 20, 4: 15, 16: 4, match.FreeForAll: 2.5},
		"valley":    {3: 150, 4: 100, 16: 25, match.FreeForAll: 12},
	} {
		l, err := maps.Open(name, rules.Default())
		world := worldOf(t, l, err)
		for teams, leastM := range wantM {
			gotM := nearestEnemiesM(spawnAll(t, world, teams, sim.DefaultPlayers))
			t.Logf("%s with %v: %.1f m", name, teams, gotM)
			if gotM < leastM {
				t.Errorf("on %s with %v, two enemies spawn %.1f m apart; want %v m", name, teams, gotM, leastM)
			}
		}
	}
}

func TestNewPointsAreOnTheMapAndInNoTrigger(t *testing.T) {
	lava := level.Trigger{Name: "lava", Block: level.Block{Half: geom.V(10, 2, 10)}}
	own := []level.Spawn{{Team: 1, Feet: geom.V(-28, 0.1, -28)}, {Team: 2, Feet: geom.V(28, 0.1, 28)}}
	world := platform(t, level.Fixtures{Triggers: []level.Trigger{lava}}, own...)
	points := withOpenGround(world, own, 1)
	if len(points) < 100 {
		t.Errorf("only %d points", len(points))
	}
	for _, point := range points {
		if !point.Feet.Within(30) || point.Feet.Within(10) {
			t.Errorf("a point is at %v", point.Feet)
		}
	}
}

func TestAMapThatProvidesForTheTeamsIsFollowed(t *testing.T) {
	var own []level.Spawn
	for i := range 4 {
		own = append(own, level.Spawn{Feet: geom.V(15*float32(i)-22, 0, 0)})
	}
	world := platform(t, level.Fixtures{}, own...)
	isOwn := func(p sim.Player) bool {
		return slices.ContainsFunc(own, func(point level.Spawn) bool { return point.Feet.Sub(p.Feet).Length() < 0.2 })
	}
	players := spawnAll(t, world, match.FreeForAll, 5)
	if slices.IndexFunc(players, func(p sim.Player) bool { return !isOwn(p) }) != 4 || nearestEnemiesM(players) < soloRoomM {
		t.Errorf("the first four should get the map's points, and the fifth one away from them: %+v", players)
	}
	for i := range own {
		own[i].Team = uint8(i + 1)
	}
	if !providesFor(own, 4) || !providesFor(own, 3) || providesFor(own, 5) || providesFor(own, match.FreeForAll) {
		t.Error("a map with points for four teams provides for up to four")
	}
}

func TestAMapWithOnePointStillServesEveryTeam(t *testing.T) {
	world := platform(t, level.Fixtures{}, level.Spawn{Team: 1})
	if gotM := nearestEnemiesM(spawnAll(t, world, sim.MaxTeams, 32)); gotM < 2 {
		t.Errorf("two enemies spawn %.1f m apart", gotM)
	}
	if _, err := New(world, 2, 1); fmt.Sprint(err) != "the map has no spawn point for team 2" {
		t.Errorf("with two teams: %v", err)
	}
}
