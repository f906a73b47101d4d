package bvh

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestASetFindsWhatBruteForceDoesAsItsBoxesChange(t *testing.T) {
	random, crossings := geom.Random(1), 0
	anyBox := func(size float32) geom.Box {
		at := geom.Grid(1).Snap(point(&random, 100).Flat())
		return geom.EmptyBox().With(at).With(at.Add(point(&random, size))).Grown(0.5)
	}
	var s Set
	var boxes []geom.Box
	for _, count := range []int{0, 1, 9, 64, 65, fewBoxes, fewBoxes + 1, 700, groupBoxes*groupBoxes + 1, 300, 5} {
		s.Resize(count)
		for boxes = boxes[:min(count, len(boxes))]; len(boxes) < count; {
			boxes = append(boxes, anyBox(3))
			s.Put(len(boxes)-1, boxes[len(boxes)-1].Min, boxes[len(boxes)-1].Max)
		}
		for range 100 {
			s.Fit()
			if count > 0 {
				item := random.Below(count)
				boxes[item] = anyBox(3)
				s.Put(item, boxes[item].Min, boxes[item].Max)
			}
			box := anyBox(20)
			ray := Segment{Origin: box.Min.Flat(), Direction: geom.Grid(2).Snap(point(&random, 1).Flat()).Raised(1e-3), Limit: 80}
			var overlapping, crossed, wantOverlapping, wantCrossed []int
			s.EachOverlapping(&box, func(item int) { overlapping = append(overlapping, item) })
			if random.Below(2) == 0 {
				s.EachCrossed(&ray, func(item int) { crossed = append(crossed, item) })
			} else {
				s.EachCrossedBy([]Segment{ray, ray}, 0b10, func(which, item int) { crossed = append(crossed, which*item) })
			}
			for item := range boxes {
				alone := []block{emptyBlock}
				alone[0].set(0, &boxes[item])
				if scanPortable(alone, &ray, nil) != 0 {
					wantCrossed = append(wantCrossed, item)
				}
				if box.Overlaps(boxes[item]) {
					wantOverlapping = append(wantOverlapping, item)
				}
			}
			slices.Sort(overlapping)
			slices.Sort(crossed)
			crossings += len(crossed)
			if !slices.Equal(overlapping, wantOverlapping) || !slices.Equal(crossed, wantCrossed) {
				t.Fatalf("among %d: %v and %v, want %v and %v", count, overlapping, crossed, wantOverlapping, wantCrossed)
			}
		}
		nan := float32(math.NaN())
		s.EachCrossed(&Segment{Origin: geom.V(nan, nan, nan), Direction: geom.V(nan, nan, nan), Limit: nan}, func(item int) { _ = boxes[item] })
	}
	if crossings < 1000 {
		t.Errorf("only %d boxes were crossed", crossings)
	}
}

func TestASetSortsAgainOnceItsBoxesHaveMixed(t *testing.T) {
	const count = 2048
	var s Set
	random := geom.Random(1)
	s.Resize(count)
	for range 2 {
		for item := range count {
			at := point(&random, 1000)
			s.Put(item, at, at)
		}
		// Without sorting, each group's bounds would span the whole 2 km each way.
		s.Fit()
		if s.size() > count/groupBoxes*4000/3 {
			t.Errorf("the groups measure %v m", s.size())
		}
	}
}
