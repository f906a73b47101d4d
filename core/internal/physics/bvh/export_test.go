package bvh

import (
	"unsafe"

	"github.com/salient-net/salient/core/geom"
)

// RayWork adds the work of Nearest to a count.
func (t *Tree) RayWork(r Ray, work *Work) { t.castPortable(&r, root, false, work) }

// OverlapWork adds the work of AppendOverlapping to a count.
func (t *Tree) OverlapWork(box geom.Box, work *Work) {
	s := search{batch: &Batch{}}
	for s.begin(box); t.advancePortable(&s, work); {
		continue
	}
}

// Bytes returns how much memory the tree holds.
func (t *Tree) Bytes() int {
	return cap(t.nodes)*int(unsafe.Sizeof(node{})) + 4*cap(t.leaves) + 4*cap(t.leafOffsets) + 4*cap(t.samples)
}
