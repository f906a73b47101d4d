package preview

import (
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestAPolygonIsCutOnlyWhereItLeavesTheGround(t *testing.T) {
	for _, hillM := range []float32{0, 2} {
		ground := func(p geom.Vec3) geom.Vec3 { return geom.V(p.X, hillM*float32(math.Sin(float64(p.X)*math.Pi/32)), p.Z) }
		whole := piece{corners: [4]geom.Vec3{{}, {Z: 32}, {X: 32, Z: 32}, {X: 32}}}
		pieces := appendDraped(nil, whole, ground)
		var areaM2 float32
		for _, p := range pieces {
			size := p.corners[2].Sub(p.corners[0])
			areaM2 += size.X * size.Z
			middle := p.corners[0].AddScaled(size, 0.5)
			if overM := middle.Y - ground(middle).Y; overM < -0.001 || overM > closeM {
				t.Errorf("%v is %g m over the ground", middle, overM)
			}
		}
		if areaM2 != 32*32 || (len(pieces) == 1) != (hillM == 0) {
			t.Errorf("a hill of %g m has %d pieces, of %g m²", hillM, len(pieces), areaM2)
		}
	}
}
