//go:build !amd64 || purego

package bvh

func (t *Tree) cast(r *Ray, start ref, anyHit bool) { t.castPortable(r, start, anyHit, &Work{}) }

func (t *Tree) advance(s *search) bool { return t.advancePortable(s, &Work{}) }
