package bvh_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

// Counts are the same on every machine, so they can guard speed where times cannot. Each limit is a tenth over what was
// measured.
func TestQueriesDoLittleWorkInLittleMemory(t *testing.T) {
	const queries = 5000
	names := [...]string{"nodes for a ray", "leaves for a ray", "nodes for a body", "leaves for a body", "bytes for a triangle"}
	for name, limits := range map[string][len(names)]float64{"courtyard": {6.6, 1.45, 5.7, 1.7, 34}, "valley": {11, 1.65, 7.3, 1.9, 13}} {
		l, err := maps.Open(name, rules.Default())
		if err != nil {
			t.Fatal(err)
		}
		var rays, bodies bvh.Work
		random, hint := geom.Random(1), uint32(0)
		for range queries {
			feet := l.Spawns()[random.Below(len(l.Spawns()))].Feet
			eye := feet.Raised(1.6)
			direction := geom.Direction(random.Angle(), geom.Degrees(random.Between(-8, 6)))
			bvh.Of(l).RayWork(bvh.Ray{Origin: eye, Direction: direction, Limit: 250}, &rays)
			bvh.Of(l).OverlapWork(level.Capsule{Feet: feet, RadiusM: 0.35, HeightM: 1.8}.Bounds().Grown(0.4), &bodies)
		}
		for i, got := range [...]float64{
			float64(rays.Nodes) / queries, float64(rays.Leaves) / queries, float64(bodies.Nodes) / queries, float64(bodies.Leaves) / queries,
			float64(bvh.Of(l).Bytes()) / float64(l.TriangleCount()),
		} {
			if got > limits[i] || got == 0 {
				t.Errorf("%s: %.2f %s; the limit is %v", name, got, names[i], limits[i])
			}
		}
		eye := l.Spawns()[0].Feet.Raised(1.6)
		if allocations := testing.AllocsPerRun(10, func() {
			l.Raycast(eye, geom.V(0, -1, 0), 9)
			l.BlockedBy(eye, eye.Raised(-9), &hint)
			l.Blocked(eye, eye.Raised(9))
			l.Overlaps(level.Capsule{Feet: eye, RadiusM: 0.35, HeightM: 1.8})
		}); allocations > 0 || hint == 0 {
			t.Errorf("%s: queries allocate %v times, and leave the hint %d", name, allocations, hint)
		}
	}
}
