package verify

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
)

func TestEachRayIsCountedForWhatHappenedToIt(t *testing.T) {
	v := geom.V
	l, err := level.Bake(level.Source{Faces: []level.Face{{Triangle: geom.Triangle{A: v(0, 0, 0), B: v(0, 0, 99), C: v(99, 0, 0)}}}})
	if err != nil {
		t.Fatal(err)
	}
	ray := func(from, to geom.Vec3) headless.Ray { return headless.Ray{From: from, To: to} }
	down := ray(v(5, 1, 5), v(5, -1, 5))
	beside := ray(v(-5, 1, 5), v(-5, -1, 5))
	slanted := ray(v(1, 1, 5), v(21, -1, 5))
	var r Report
	for i, c := range []struct {
		ray    headless.Ray
		godotM float32
		count  *int
	}{
		{down, 1.009, &r.Agreed}, {down, 1.011, &r.Differed}, {down, 0.989, &r.Differed}, {down, -1, &r.Differed},
		{beside, -1, &r.Missed}, {beside, 1, &r.Differed},
		{slanted, 10.1, &r.Grazed}, {slanted, 10, &r.Grazed}, {slanted, 10.2, &r.Differed}, {slanted, 9.9, &r.Differed},
		{ray(down.To, down.From), -1, &r.Behind},
		{ray(v(0.0001, 1, 5), v(0.0001, -1, 5)), -1, &r.Slipped}, {ray(v(0.001, 1, 5), v(0.001, -1, 5)), -1, &r.Differed},
	} {
		r = Compare(l, []headless.Ray{c.ray}, []float32{c.godotM})
		if *c.count != 1 {
			t.Errorf("case %d: %+v", i, r)
		}
	}
}
