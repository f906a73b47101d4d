//go:build !amd64 || purego

package collide

import "github.com/salient-net/salient/core/geom"

func buildFences(fences []fence, batches []geom.Batch, q *query) {
	buildFencesPortable(fences, batches, q)
}

func sift(fences []fence, batches []geom.Batch, q *query) { siftPortable(fences, batches, q) }
