//go:build !purego

package interest

import (
	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/netcode/snapshot"
)

func (c *rangeScan) measure(f *viewVolume, feet *positionBlock) {
	if cpu.X86.HasAVX2 {
		measureAVX2(c, f, feet, touchM, snapshot.HalfWeightM)
	} else {
		c.measurePortable(f, feet)
	}
}

//go:noescape
func measureAVX2(c *rangeScan, f *viewVolume, feet *positionBlock, touchM, halfWeightM float32)
