package solid

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

func point(r *geom.Random, size float32) geom.Vec3 {
	return geom.V(r.Between(-size, size), r.Between(-size, size), r.Between(-size, size))
}

func TestQueriesEqualBruteForceOverTheSolidsTriangles(t *testing.T) {
	var s scene.Scene
	s.Floor(60, 60)
	space, r := *NewSpace(s.Bake(t)), new(geom.Random(1))
	hits := 0
	for _, count := range []int{3, 400, 40} {
		space.Clear()
		var solids []*Solid
		for len(solids) < count {
			points := make([]geom.Vec3, 8+r.Below(9))
			for i := range points {
				points[i] = point(r, []float32{1, 2, 5}[len(points)%3])
			}
			turn := geom.AxisAngle(point(r, 1).Unit(), r.Angle())
			if hull, err := NewHull(points); err == nil {
				at := point(r, 50).Flat().Raised(6)
				space.Add(hull, at, turn)
				space.AddGap()
				solids = append(solids, new(Place(hull, geom.NewPose(at, turn))), &Solid{})
			}
		}
		space.Fit()
		shells := make([]*level.Level, len(solids))
		for i := range solids {
			if body := solids[i]; body.Hull != nil {
				var s scene.Scene
				for _, c := range body.Hull.triangles {
					s.Triangle(body.Pose.World(body.Hull.points[c[0]]), body.Pose.World(body.Hull.points[c[1]]), body.Pose.World(body.Hull.points[c[2]]))
				}
				shells[i] = s.Bake(t)
			}
		}
		for range 600 {
			from := point(r, 50).Flat().Raised(r.Between(3, 9))
			direction := point(r, 1).Flat().Unit()
			reach := []float32{6, 60}[r.Below(2)]
			box := geom.EmptyBox().With(from).Grown(r.Between(0, 5))
			want, inside := Hit{DistanceM: reach, Owner: None}, false
			var near, got []int
			for i := range solids {
				body := solids[i]
				if body.Hull == nil {
					continue
				}
				inside = inside || body.Contains(from)
				if body.Bounds.Overlaps(box) {
					near = append(near, i)
				}
				if d := shells[i].Reach(from, direction, reach); d < want.DistanceM {
					want.DistanceM = d
					want.Owner = i
				}
			}
			space.Each(&box, func(index int) { got = append(got, index) })
			slices.Sort(got)
			if !slices.Equal(got, near) {
				t.Fatalf("%v overlaps %v, want %v", box, got, near)
			}
			hit, ok := space.Raycast(from, direction, reach, None)
			if off := hit.DistanceM - want.DistanceM; inside && hit.DistanceM != 0 || !inside && (hit.Owner != want.Owner || max(off, -off) > 0.02) {
				t.Fatalf("%v along %v: %+v, want %+v", from, direction, hit, want)
			}
			if ok {
				hits++
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d rays hit", hits)
	}
}
