//go:build !purego

package collide

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// The kernels cannot name what is in another package.
//
//nolint:unused // the kernels read them
const (
	batchBytes = unsafe.Sizeof(bvh.Batch{})
	batchLanes = unsafe.Offsetof(bvh.Batch{}.Lanes)
)

func buildFences(fences []fence, batches []bvh.Batch, q *query) {
	if cpu.X86.HasAVX2 {
		buildFencesAVX2(&fences[0], &batches[0], len(batches), q)
		return
	}
	buildFencesPortable(fences, batches, q)
}

func sift(fences []fence, batches []bvh.Batch, q *query) {
	if cpu.X86.HasAVX2 {
		siftAVX2(&fences[0], &batches[0], len(batches), q)
		return
	}
	siftPortable(fences, batches, q)
}

//go:noescape
func buildFencesAVX2(fences *fence, batches *bvh.Batch, count int, q *query)

//go:noescape
func siftAVX2(fences *fence, batches *bvh.Batch, count int, q *query)
