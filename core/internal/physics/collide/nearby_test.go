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

func TestKernelsEqualTheirPortableTwins(t *testing.T) {
	eachNearby(func(n *Nearby, c *Capsule, motion Vec) {
		got := make([]fence, len(n.batches))
		want := make([]fence, len(n.batches))
		q := query{n.origin, c.Base.Narrow(), motion.Narrow(), float32(c.Length), float32(c.Radius), -SlopM}
		buildFences(got, n.batches, &q)
		buildFencesPortable(want, n.batches, &q)
		sift(got, n.batches, &q)
		siftPortable(want, n.batches, &q)
		for i := range width * len(got) {
			a := &got[i/width]
			b := &want[i/width]
			lane := i % width
			numbers := func(f *fence) [4]float32 {
				return [...]float32{f.normal[0][lane], f.normal[1][lane], f.normal[2][lane], f.offset[lane]}
			}
			if a.crossed != b.crossed || n.batches[i/width].Lanes>>lane&1 != 0 && numbers(a) != numbers(b) ||
				a.crossed>>lane&1 != 0 && a.earliest[lane] != b.earliest[lane] {
				t.Fatalf("%+v and %+v give %+v, and the twins %+v in lane %d", q, n.batches[i/width].Triangle(lane), a, b, lane)
			}
		}
	})
}

func TestFencesRuleOutMostTrianglesButNoneThatIsHit(t *testing.T) {
	var hits, misses, ruledOut int
	eachNearby(func(n *Nearby, c *Capsule, motion Vec) {
		suspects := n.Suspects(c, motion, SlopM)
		for index := range int32(width * len(n.batches)) {
			if n.batches[index/width].Lanes>>(index%width)&1 == 0 || n.Triangle(index) == nil {
				continue
			}
			at := slices.IndexFunc(suspects, func(s Suspect) bool { return s.Index == index })
			sinks := false
			for step := range 9 {
				share, moved := float64(step)/8, *c
				moved.Base = c.Base.AddScaled(motion, share)
				gap := n.Triangle(index).Contact(moved).Gap
				sinks = sinks || gap < -SlopM
				if sinks && at < 0 || gap < 0 && at >= 0 && share < float64(suspects[at].Earliest) {
					t.Fatalf("%+v has a gap of %v to %+v after %v of %v, but the suspects are %v", c, gap, n.Triangle(index), share, motion, suspects)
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
		t.Errorf("%d hits, %d misses among the suspects, and %d ruled out", hits, misses, ruledOut)
	}
}
