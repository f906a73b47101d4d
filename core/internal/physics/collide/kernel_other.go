//go:build !amd64 || purego

package collide

import "github.com/salient-net/salient/core/internal/physics/bvh"

func buildFences(fences []fence, batches []bvh.Batch, q *query) {
	buildFencesPortable(fences, batches, q)
}

func sift(fences []fence, batches []bvh.Batch, q *query) { siftPortable(fences, batches, q) }
