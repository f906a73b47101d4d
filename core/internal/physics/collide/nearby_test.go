package collide

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// eachNearby gives triangles round a capsule that is about to move. They have every size and lie
// anywhere in a level. On the coarse grid many are upright, level, or have no area.
func eachNearby(check func(n *Nearby, c *Capsule, motion Vec)) {
	random := geom.Random(1)
	point := func(size float32) geom.Vec3 {
		return geom.V(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
	}
	var n Nearby
	for i := range 6000 {
		origin := point([]float32{0, 3000}[i%2])
		grid := []geom.Grid{2, 1e4}[i/2%2]
		batches := make([]bvh.Batch, 1+i%3)
		for j := range width * len(batches) {
			middle := origin.Add(point(1.5))
			size := []float32{0.01, 0.5, 5, 1000}[random.Below(4)]
			a, b := point(size), point(size)
			t := geom.Triangle{A: grid.Snap(middle.Add(a)), B: grid.Snap(middle.Add(b)), C: grid.Snap(middle.Sub(a).Sub(b))}
			if random.Below(5) > 0 {
				batches[j/width].Set(j%width, &t)
			}
		}
		c := Capsule{Base: grid.Snap(point(0.5)).Wide(), Length: []float64{0, 0.2, 1.1}[random.Below(3)], Radius: 0.35}
		n.Reset(batches, origin, &c)
		c.Base = c.Base.Add(grid.Snap(point([]float32{0, 0.3}[random.Below(2)])).Wide())
		check(&n, &c, grid.Snap(point([]float32{0, 0.1, 1, 7}[random.Below(4)])).Wide())
	}
}

func TestKernelsEqualTheirPortableVersions(t *testing.T) {
	eachNearby(func(n *Nearby, c *Capsule, motion Vec) {
		got := make([]separatorBatch, len(n.batches))
		want := make([]separatorBatch, len(n.batches))
		q := query{n.origin, c.Base.Narrow(), motion.Narrow(), float32(c.Length), float32(c.Radius), -SlopM}
		buildSeparators(got, n.batches, &q)
		buildSeparatorsPortable(want, n.batches, &q)
		cull(got, n.batches, &q)
		cullPortable(want, n.batches, &q)
		for i := range width * len(got) {
			a := &got[i/width]
			b := &want[i/width]
			lane := i % width
			numbers := func(f *separatorBatch) [4]float32 {
				return [...]float32{f.normal[0][lane], f.normal[1][lane], f.normal[2][lane], f.offset[lane]}
			}
			if a.crossed != b.crossed || n.batches[i/width].Lanes>>lane&1 != 0 && numbers(a) != numbers(b) ||
				a.crossed>>lane&1 != 0 && a.earliest[lane] != b.earliest[lane] {
				t.Fatalf("%+v and %+v give %+v, and the portable versions %+v in lane %d", q, n.batches[i/width].Triangle(lane), a, b, lane)
			}
		}
	})
}

func TestSeparatorsRuleOutMostTrianglesButNoneThatIsHit(t *testing.T) {
	var hits, misses, ruledOut int
	eachNearby(func(n *Nearby, c *Capsule, motion Vec) {
		candidates := n.Candidates(c, motion, SlopM)
		for index := range int32(width * len(n.batches)) {
			if n.batches[index/width].Lanes>>(index%width)&1 == 0 || n.Triangle(index) == nil {
				continue
			}
			at := slices.IndexFunc(candidates, func(s Candidate) bool { return s.Index == index })
			sinks := false
			for step := range 9 {
				fraction, moved := float64(step)/8, *c
				moved.Base = c.Base.AddScaled(motion, fraction)
				gap := n.Triangle(index).Contact(moved).Gap
				sinks = sinks || gap < -SlopM
				if sinks && at < 0 || gap < 0 && at >= 0 && fraction < float64(candidates[at].Earliest) {
					t.Fatalf("%+v has a gap of %v to %+v after %v of %v, but the candidates are %v", c, gap, n.Triangle(index), fraction, motion, candidates)
				}
			}
			switch {
			case sinks:
				hits++
			case at < 0:
				ruledOut++
			default:
				misses++
			}
		}
	})
	if hits < 5000 || ruledOut < 3*misses {
		t.Errorf("%d hits, %d misses among the candidates, and %d ruled out", hits, misses, ruledOut)
	}
}
