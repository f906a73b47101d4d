package heightfield

import (
	"math/bits"
	"sort"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

const (
	// MaxFields is the most that a Set can have.
	MaxFields = 1024
	// Up to fewFields are tried in turn, which is faster than looking them up by their bounds.
	fewFields = 2
	// hintBit marks a hint that is the index of a field's triangle. No hint of package bvh has it.
	hintBit = 1 << 31
)

// A Set is all of a level's height fields. It is read-only, so any number of goroutines may share it.
type Set struct {
	fields []field
	boxes  bvh.Set
	// first is the index of the first triangle.
	first uint32

	Bounds    geom.Box
	Triangles int
}

// Of returns the height fields of a *level.Level, or nil if it has none. Package level sets it, and so keeps the Set out
// of its API.
var Of func(level any) *Set

// NewSet prepares some valid grids, and keeps their slices. It numbers their triangles from first.
func NewSet(grids []Grid, first int) *Set {
	s := &Set{first: uint32(first), Bounds: geom.EmptyBox()}
	s.boxes.Resize(len(grids))
	for i, g := range grids {
		f := newField(g, uint32(first+s.Triangles))
		s.fields = append(s.fields, f)
		padded := f.bounds.Grown(2 * padM)
		s.boxes.Put(i, padded.Min, padded.Max)
		s.Bounds = s.Bounds.Union(f.bounds)
		s.Triangles += 2 * g.Cells()
	}
	s.boxes.Fit()
	return s
}

func (s *Set) fieldOf(triangle uint32) *field {
	if triangle-s.first >= uint32(s.Triangles) {
		panic("heightfield: no such triangle")
	}
	return &s.fields[sort.Search(len(s.fields)-1, func(i int) bool { return triangle < s.fields[i+1].first })]
}

// Triangle returns a triangle by its index. One in a hole is a single point within the bounds.
func (s *Set) Triangle(index uint32) geom.Triangle {
	f := s.fieldOf(index)
	t, solid := f.Triangle(f.cellOf(index))
	if !solid {
		t.A.Y = f.bounds.Min.Y
		t.B, t.C = t.A, t.A
	}
	return t
}

// SurfaceIndex returns the surface of a triangle.
func (s *Set) SurfaceIndex(index uint32) int {
	f := s.fieldOf(index)
	column, row, _ := f.cellOf(index)
	return f.SurfaceIndex(column, row)
}

// eachOverlapping visits, in order, the fields whose bounds overlap a box.
func (s *Set) eachOverlapping(box *geom.Box, visit func(*field)) {
	if len(s.fields) <= fewFields {
		for i := range s.fields {
			if f := &s.fields[i]; box.Overlaps(f.bounds) {
				visit(f)
			}
		}
		return
	}
	var found [MaxFields / 64]uint64
	s.boxes.EachOverlapping(box, func(i int) { found[i/64] |= 1 << (i % 64) })
	for i, word := range found[:(len(s.fields)+63)/64] {
		for ; word != 0; word &= word - 1 {
			if f := &s.fields[64*i+bits.TrailingZeros64(word)]; box.Overlaps(f.bounds) {
				visit(f)
			}
		}
	}
}

// cast tries the ray on each field that it may meet, other than skip.
func (s *Set) cast(r *bvh.Ray, anyHit bool, skip *field) (hit bool) {
	try := func(i int) {
		if f := &s.fields[i]; f != skip && !(hit && anyHit) && f.cast(r, anyHit) {
			hit = true
		}
	}
	if len(s.fields) <= fewFields {
		for i := range s.fields {
			try(i)
		}
		return hit
	}
	s.boxes.EachCrossed(&bvh.Segment{Origin: r.Origin, Direction: r.Direction, Limit: r.Limit}, try)
	return hit
}

// Nearest finds the nearest triangle within the limit of a ray that is bvh.Castable.
func (s *Set) Nearest(r *bvh.Ray) bool {
	r.Forget()
	return s.cast(r, false, nil)
}

// IsHint reports whether Any wrote a hint.
func IsHint(hint uint32) bool { return hint&hintBit != 0 }

// Any reports whether there is a triangle within the ray's limit. It starts at the triangle that hint names, and after a
// hit sets hint to the one that it found. A number that names none is no hint.
func (s *Set) Any(r *bvh.Ray, hint *uint32) bool {
	r.Forget()
	var hinted *field
	hit := false
	if triangle := *hint ^ hintBit; triangle-s.first < uint32(s.Triangles) {
		hinted = s.fieldOf(triangle)
		column, row, _ := hinted.cellOf(triangle)
		hit = hinted.castFrom(r, column, row)
	}
	if hit || s.cast(r, true, hinted) {
		*hint = r.Triangle | hintBit
		return true
	}
	return false
}

// Shorten sets the limit of each ray that is bvh.Castable to the distance that Nearest would find.
func (s *Set) Shorten(rays []bvh.Segment) {
	var r bvh.Ray
	for i := range rays {
		if ray := &rays[i]; bvh.Castable(ray.Origin, ray.Direction, ray.Limit) {
			r.Aim(ray.Origin, ray.Direction, ray.Limit)
			s.Nearest(&r)
			ray.Limit = r.Limit
		}
	}
}
