//go:build !purego

package bvh

import (
	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/core/geom"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func (t *Tree) cast(r *Ray, start ref, anyHit bool) {
	if hasAVX2 {
		castAVX2(t, r, start, anyHit)
		return
	}
	t.castPortable(r, start, anyHit, &Work{})
}

func (t *Tree) advance(s *search) bool {
	if hasAVX2 {
		return advanceAVX2(t, s)
	}
	return t.advancePortable(s, &Work{})
}

func scan(blocks []block, r *Segment, box *geom.Box) uint64 {
	switch count := min(len(blocks), groupBlocks); {
	case !hasAVX2:
		return scanPortable(blocks, r, box)
	case r == nil:
		return scanBoxAVX2(&blocks[0], count, box)
	default:
		return scanRayAVX2(&blocks[0], count, r)
	}
}

const (
	// shortenAVX2 handles up to waveRays rays, in a tree of up to waveDepth levels. With fewer than fewRays it is no
	// faster.
	waveRays, waveDepth = 64, 15
	fewRays             = 8
)

func (t *Tree) shorten(rays []Segment) {
	for hasAVX2 && t.depth <= waveDepth && len(rays) >= fewRays {
		count := min(len(rays), waveRays)
		shortenAVX2(t, rays[:count])
		rays = rays[count:]
	}
	t.shortenEach(rays)
}

//go:noescape
func shortenAVX2(t *Tree, rays []Segment)

//go:noescape
func scanRayAVX2(blocks *block, count int, r *Segment) uint64

//go:noescape
func scanBoxAVX2(blocks *block, count int, box *geom.Box) uint64

//go:noescape
func castAVX2(t *Tree, r *Ray, start ref, anyHit bool)

//go:noescape
func advanceAVX2(t *Tree, s *search) bool
