package geom

// A Box is aligned with the axes.
type Box struct{ Min, Max Vec3 }

// emptyM is beyond any level, yet small enough that ray tests against it stay finite.
const emptyM = 1e9

// EmptyBox returns a box that overlaps nothing and adds nothing to a union.
func EmptyBox() Box { return Box{V(emptyM, emptyM, emptyM), V(-emptyM, -emptyM, -emptyM)} }

// With returns the smallest box that holds b and p.
func (b Box) With(p Vec3) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Grown returns b with each side moved out by margin.
func (b Box) Grown(margin float32) Box {
	m := V(margin, margin, margin)
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Center returns the middle of b.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Nearest returns the point of b that is nearest to p.
func (b Box) Nearest(p Vec3) Vec3 { return p.Max(b.Min).Min(b.Max) }

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && b.Max.X >= c.Min.X && b.Min.Z <= c.Max.Z && b.Max.Z >= c.Min.Z &&
		b.Min.Y <= c.Max.Y && b.Max.Y >= c.Min.Y
}

// A Triangle has two sides; its winding carries no meaning for collision.
type Triangle struct{ A, B, C Vec3 }

// Bounds returns the smallest box that holds t.
func (t Triangle) Bounds() Box { return Box{t.A.Min(t.B).Min(t.C), t.A.Max(t.B).Max(t.C)} }

// Normal returns the unit normal of the side from which A, B, C run counter-clockwise, or the
// zero vector if t has no area.
func (t Triangle) Normal() Vec3 {
	a := t.A.Wide()
	return t.B.Wide().Sub(a).Cross(t.C.Wide().Sub(a)).Unit().Narrow()
}
