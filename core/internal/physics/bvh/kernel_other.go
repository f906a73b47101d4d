//go:build !amd64 || purego

package bvh

import "github.com/salient-net/salient/core/geom"

func scan(blocks []block, r *Segment, box *geom.Box) uint64 { return scanPortable(blocks, r, box) }

func (t *Tree) cast(r *Ray, start ref, anyHit bool) { t.castPortable(r, start, anyHit, &Work{}) }

func (t *Tree) advance(s *search) bool { return t.advancePortable(s, &Work{}) }

func (t *Tree) shorten(rays []Segment) { t.shortenEach(rays) }
