package builtin

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestAPlayerWalksUpstairsAndOutAgain(t *testing.T) {
	r := geom.Random(1)
	for range 40 {
		source := level.Source{Surfaces: palette}
		s := site{source: &source}.at(nearestVillage(r.Between(-800, 800)), r.Angle())
		s.polygon(grass, rectangle(20, 0, 20)...)
		h := randomHouse(&r)
		h.storeys = 2
		h.build(s)
		l, err := level.Bake(source)
		if err != nil {
			t.Fatal(err)
		}
		w, err := game.NewWorld(l, rules.Default(), 1)
		if err != nil {
			t.Fatal(err)
		}
		const upstairs = plinthM + storeyM
		end, stairs := h.halfX-1, 1-h.halfZ
		route := []geom.Vec3{
			geom.V(0, plinthM, 1), geom.V(-end, plinthM, 1), geom.V(-end, plinthM, stairs),
			geom.V(end, upstairs, stairs), geom.V(0, upstairs, 2), geom.V(end, upstairs, stairs),
			geom.V(-end, plinthM, stairs), geom.V(-end, plinthM, 0.5), geom.V(h.halfX+3, 0, 0.5),
		}
		p := sim.Player{Feet: s.world(geom.V(0, 0.1, 8))}
		for _, point := range route {
			goal := s.world(point)
			for tick := 0; p.Feet.Sub(goal).Length() > 0.1; tick++ {
				if tick == 4*sim.TickRate {
					t.Fatalf("in %+v at %v, yaw %d: stuck at %v on the way to %v", h, s.origin, s.yaw, p.Feet, goal)
				}
				yaw, _ := geom.Aim(goal.Sub(p.Feet))
				w.Move(&p, sim.Input{Forward: sim.MaxAxis, Yaw: yaw})
			}
		}
	}
}

func TestFacesAreWoundOutward(t *testing.T) {
	r := geom.Random(2)
	for i, build := range []prop{
		stackedCrates, barrels, sandbags, lowWall, ruin, boulder, haystack, broadleaf, conifer,
		func(s site, r *geom.Random) { randomHouse(r).build(s) },
		func(s site, _ *geom.Random) { tower(s, stone, 3, 15) },
		func(s site, _ *geom.Random) { fountain(s) },
		func(s site, _ *geom.Random) { depot(s) },
		func(s site, _ *geom.Random) { gallery(s) },
		func(s site, _ *geom.Random) { barrier(s, hedge, geom.V(-3, 0, 1), geom.V(3, 0, -1), 0.8, 2) },
	} {
		source := level.Source{Surfaces: palette}
		build(site{source: &source}, &r)
		l, err := level.Bake(source)
		if err != nil {
			t.Fatal(err)
		}
		fronts, backs := 0, 0
		for range 500 {
			way := geom.Direction(r.Angle(), geom.Degrees(r.Between(-60, 0)))
			target := l.Bounds().Min.Lerp(l.Bounds().Max, r.Between(0.4, 0.8))
			if hit, ok := l.Raycast(target.AddScaled(way, -50), way, 50); ok && l.Triangle(hit.Triangle).Normal().Dot(way) > 0 {
				backs++
			} else if ok {
				fronts++
			}
		}
		// Shutters are single sheets, so a ray may just get behind one.
		if backs*100 >= fronts {
			t.Errorf("shape %d shows %d backs and %d fronts", i, backs, fronts)
		}
	}
}
