//go:build !purego

package bvh

import "golang.org/x/sys/cpu"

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

//go:noescape
func castAVX2(t *Tree, r *Ray, start ref, anyHit bool)

//go:noescape
func advanceAVX2(t *Tree, s *search) bool
