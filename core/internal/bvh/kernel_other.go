//go:build !amd64 || purego

package bvh

import "github.com/salient-net/salient/core/geom"

func crossed(n *node, r *Ray, limit float32, entries *[width]float32) uint32 {
	return crossedPortable(n, r, limit, entries)
}

func overlapped(n *node, box *geom.Box) uint32 { return overlappedPortable(n, box) }
