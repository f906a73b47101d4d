//go:build !purego

package collide

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// Assembly cannot name the fields of a type in another package.
//
//nolint:unused // the assembly reads them
const (
	batchBytes = unsafe.Sizeof(bvh.Batch{})
	batchLanes = unsafe.Offsetof(bvh.Batch{}.Lanes)
)

func buildSeparators(separators []separatorBatch, batches []bvh.Batch, q *query) {
	if cpu.X86.HasAVX2 {
		buildSeparatorsAVX2(&separators[0], &batches[0], len(batches), q)
		return
	}
	buildSeparatorsPortable(separators, batches, q)
}

func cull(separators []separatorBatch, batches []bvh.Batch, q *query) {
	if cpu.X86.HasAVX2 {
		cullAVX2(&separators[0], &batches[0], len(batches), q)
		return
	}
	cullPortable(separators, batches, q)
}

//go:noescape
func buildSeparatorsAVX2(separators *separatorBatch, batches *bvh.Batch, count int, q *query)

//go:noescape
func cullAVX2(separators *separatorBatch, batches *bvh.Batch, count int, q *query)
