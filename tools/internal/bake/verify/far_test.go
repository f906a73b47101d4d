package verify

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
)

func TestFarFromTheOriginGodotsRoundingAtAnEdgeIsNoDifference(t *testing.T) {
	floor := level.Face{Triangle: geom.Triangle{B: geom.V(0, 0, 9), C: geom.V(9, 0, 0)}}
	rays := []headless.Ray{{From: geom.V(0.03, 1, 3), To: geom.V(0.03, -1, 3)}, {From: geom.V(3, 1, 3), To: geom.V(3, -1, 3)}}
	for originX, want := range map[float64]int{0: 2, 300_000: 1} {
		l, err := level.Bake(level.Source{Faces: []level.Face{floor}, Origin: geom.Vec3d{X: originX}})
		if err != nil {
			t.Fatal(err)
		}
		if r := Compare(l, rays, []float32{-1, -1}); r.Differed != want {
			t.Errorf("at %v: %+v", originX, r)
		}
	}
}
