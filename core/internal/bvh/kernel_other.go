//go:build !amd64 || purego

package bvh

import "github.com/salient-net/salient/core/geom"

func scan(blocks []block, r *geom.Ray, box *geom.Box) uint64 { return scanPortable(blocks, r, box) }

func (t *Tree) cast(r *Ray, start ref, anyHit bool) { t.castPortable(r, start, anyHit, &Work{}) }

func (t *Tree) advance(s *search) bool { return t.advancePortable(s, &Work{}) }

// Shorten sets the limit of each ray to the distance that Nearest would find.
func (t *Tree) Shorten(rays []geom.Ray) { t.shortenEach(rays) }
