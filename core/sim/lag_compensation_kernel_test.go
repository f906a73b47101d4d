package sim

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestThePoseHistoryKernelEqualsItsPortableVersion(t *testing.T) {
	random := geom.Random(1)
	for range 2000 {
		var samples poseHistory
		for i := range samples {
			feet := geom.V(random.Between(-9, 9), random.Between(-9, 9), random.Between(-9, 9))
			samples[i] = poseSample{feet, random.Angle(), uint8(random.Below(256)), uint8(random.Below(postureSeated + 1))}
		}
		newest := random.Below(poseHistoryTicks)
		count := random.Below(poseHistoryTicks + 1)
		got, want := emptyFeetBounds, emptyFeetBounds
		samples.addTo(&got, uint32(newest), uint8(count))
		for age := range count {
			addSamplesPortable(&want, samples[(newest+poseHistoryTicks-age)%poseHistoryTicks:][:1])
		}
		if got != want {
			t.Fatalf("%d back from %d: %+v, want %+v", count, newest, got, want)
		}
	}
}
