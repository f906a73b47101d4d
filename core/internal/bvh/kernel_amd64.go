//go:build !purego

package bvh

import (
	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/geom"
)

func crossed(n *node, r *Ray, limit float32, entries *[width]float32) uint32 {
	if cpu.X86.HasAVX2 {
		return crossedAVX2(n, r, limit, entries)
	}
	return crossedPortable(n, r, limit, entries)
}

func overlapped(n *node, box *geom.Box) uint32 {
	if cpu.X86.HasAVX2 {
		return overlappedAVX2(n, box)
	}
	return overlappedPortable(n, box)
}

//go:noescape
func crossedAVX2(n *node, r *Ray, limit float32, entries *[width]float32) uint32

//go:noescape
func overlappedAVX2(n *node, box *geom.Box) uint32
