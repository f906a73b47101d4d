package sim

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestTheTrailKernelEqualsItsPortableTwin(t *testing.T) {
	random := geom.Random(1)
	for range 2000 {
		var marks poseHistory
		for i := range marks {
			feet := geom.V(random.Between(-9, 9), random.Between(-9, 9), random.Between(-9, 9))
			marks[i] = poseSample{feet, random.Angle(), uint8(random.Below(256)), uint8(random.Below(postureSeated + 1))}
		}
		newest := random.Below(poseHistoryTicks)
		count := random.Below(poseHistoryTicks + 1)
		got, want := emptyFeetBounds, emptyFeetBounds
		marks.addTo(&got, uint32(newest), uint8(count))
		for age := range count {
			addSamplesPortable(&want, marks[(newest+poseHistoryTicks-age)%poseHistoryTicks:][:1])
		}
		if got != want {
			t.Fatalf("%d back from %d: %+v, want %+v", count, newest, got, want)
		}
	}
}
