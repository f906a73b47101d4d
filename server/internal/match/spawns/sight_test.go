package spawns

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
)

func TestARespawnAvoidsEnemiesWhoAreNearOrInSight(t *testing.T) {
	quad := func(a, b, c, d geom.Vec3) []level.Face {
		return []level.Face{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}}
	}
	floor := quad(geom.V(-99, 0, -99), geom.V(-99, 0, 99), geom.V(99, 0, 99), geom.V(99, 0, -99))
	wall := quad(geom.V(2, 0, -3), geom.V(2, 0, 3), geom.V(2, 4, 3), geom.V(2, 4, -3))
	hidden, justBehind := geom.V(20, 0, 0), geom.V(4, 0, 0)
	points := []level.Spawn{{Team: 1, Feet: hidden}, {Team: 1, Feet: justBehind}, {Team: 2}}
	for i := range 12 { // these are farther than the others, and in sight
		points = append(points, level.Spawn{Team: 1, Feet: geom.V(-80, 0, float32(3*i))})
	}
	l, err := level.Bake(level.Source{Name: "wall", Spawns: points, Faces: append(floor, wall...)})
	world := worldOf(t, l, err)
	frame := world.NewFrame(0)
	frame.Players = []sim.Player{{Generation: 1, Team: sim.TeamB, Health: 100}}
	for seed := range uint64(20) {
		s, err := New(world, 2, seed)
		matchtest.Check(t, err)
		if got := s.Pick(frame, sim.TeamA).Feet; got != hidden {
			t.Fatalf("seed %d: the first spawn is at %v, want %v", seed, got, hidden)
		}
		if got := s.Pick(frame, sim.TeamA).Feet; got.X != -80 {
			t.Fatalf("seed %d: with the hidden point taken, the spawn is at %v, want one far from the enemy", seed, got)
		}
	}
}
