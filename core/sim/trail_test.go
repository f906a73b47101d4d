package sim

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestTheTrailKernelEqualsItsPortableTwin(t *testing.T) {
	random := geom.Random(1)
	for range 2000 {
		var marks trail
		for i := range marks {
			feet := geom.V(random.Between(-9, 9), random.Between(-9, 9), random.Between(-9, 9))
			marks[i] = footprint{feet, random.Angle(), uint8(random.Below(256)), uint8(random.Below(seated + 1))}
		}
		newest := random.Below(trailTicks)
		count := random.Below(trailTicks + 1)
		got, want := noExtent, noExtent
		marks.stretch(&got, uint32(newest), uint8(count))
		for age := range count {
			stretchPortable(&want, marks[(newest+trailTicks-age)%trailTicks:][:1])
		}
		if got != want {
			t.Fatalf("%d back from %d: %+v, want %+v", count, newest, got, want)
		}
	}
}
