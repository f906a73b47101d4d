//go:build !amd64 || purego

package collide

import "github.com/salient-net/salient/core/internal/physics/bvh"

func buildSeparators(separators []separatorBatch, batches []bvh.Batch, q *query) {
	buildSeparatorsPortable(separators, batches, q)
}

func cull(separators []separatorBatch, batches []bvh.Batch, q *query) {
	cullPortable(separators, batches, q)
}
