//go:build !purego

package interest

import (
	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/netcode/snapshot"
)

func (c *scan) take(f *field, feet *places) {
	if cpu.X86.HasAVX2 {
		takeAVX2(c, f, feet, touchM, snapshot.HalfWeightM)
	} else {
		c.takePortable(f, feet)
	}
}

//go:noescape
func takeAVX2(c *scan, f *field, feet *places, touchM, halfWeightM float32)
