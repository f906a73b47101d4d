package roam

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

const maxFieldTriangles = 1 << 20

// ground is the triangles of a level that are flat enough to stand on.
type ground struct {
	level            *level.Level
	radiusM, heightM float32
	triangles        []int
	// totals is the running sum of their weights.
	totals []float64
}

func newGround(l *level.Level, r rules.Rules) *ground {
	g := &ground{level: l, radiusM: r.Body.RadiusM, heightM: r.Stand.HeightM}
	total := 0.0
	_, leastUp := geom.Degrees(r.Body.SlopeLimitDeg).SinCos()
	// Of a large height field, only every so many triangles are listed. The stride is odd, to take both halves of
	// cells.
	stride := (l.TriangleCount()-l.MeshTriangleCount())/maxFieldTriangles | 1
	for i, step := 0, 1; i < l.TriangleCount(); i += step {
		if i >= l.MeshTriangleCount() {
			step = stride
		}
		t := l.Triangle(i)
		if up := t.Normal().Y; max(up, -up) >= leastUp {
			// The weight is the square root of the area. By area, an open field would get all the walkers; by
			// count, a detailed ornament would.
			total += float64(step) * geom.Sqrt(t.B.Sub(t.A).Wide().Cross(t.C.Sub(t.A).Wide()).Length())
			g.triangles = append(g.triangles, i)
			g.totals = append(g.totals, total)
		}
	}
	return g
}

// pick chooses a point just over the ground, and reports whether a player fits there.
func (g *ground) pick(random *geom.Random) (feet geom.Vec3, fits bool) {
	const liftM = 0.05
	if len(g.triangles) == 0 {
		return feet, false
	}
	i, _ := slices.BinarySearch(g.totals, float64(random.Uint64()>>11)/(1<<53)*g.totals[len(g.totals)-1])
	t := g.level.Triangle(g.triangles[i])
	point := t.A.Lerp(t.B.Lerp(t.C, random.Float()), geom.Sqrt(random.Float()))
	up := t.Normal().Y
	// The capsule's round base rests higher on a slope.
	feet = point.Raised(g.radiusM/max(up, -up) - g.radiusM + liftM)
	return feet, !g.level.Overlaps(level.Capsule{Feet: feet, RadiusM: g.radiusM, HeightM: g.heightM})
}
