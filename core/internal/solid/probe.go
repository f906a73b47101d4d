package solid

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/collide"
	"github.com/salient-net/salient/core/level"
)

// A Face is a triangle of the level or of a solid, in the world's space.
type Face struct {
	geom.Triangle
	Owner int
}

// A Probe holds the scratch space of queries that gather triangles. The zero value is ready, for
// one goroutine at a time.
type Probe struct {
	triangles []geom.Triangle
	solids    []int
	faces     []Face
}

// Faces returns the triangles near a box: the level's, then each solid's in order. They are valid
// until the probe's next use.
func (p *Probe) Faces(s *Space, box geom.Box, skip int) []Face {
	p.triangles, p.solids, p.faces = s.Level.AppendTriangles(p.triangles[:0], box), p.solids[:0], p.faces[:0]
	for i := range p.triangles {
		p.faces = append(p.faces, Face{p.triangles[i], None})
	}
	s.Each(box, func(index int) { p.solids = append(p.solids, index) })
	slices.Sort(p.solids)
	for _, index := range p.solids {
		if index != skip {
			p.faces = s.Solid(index).appendFaces(p.faces, box, index)
		}
	}
	return p.faces
}

// Fits reports whether a capsule is clear of the level and of every solid.
func (p *Probe) Fits(s *Space, c level.Capsule) bool {
	if touches(p.Faces(s, c.Bounds(), None), c) {
		return false
	}
	return !slices.ContainsFunc(p.solids, func(index int) bool { return s.Solid(index).Contains(c.Feet.Raised(c.RadiusM)) })
}

// Overlaps reports whether a capsule reaches into one solid.
func (p *Probe) Overlaps(s *Solid, c level.Capsule) bool {
	if !s.Bounds.Overlaps(c.Bounds()) {
		return false
	}
	p.faces = s.appendFaces(p.faces[:0], c.Bounds(), None)
	return s.Contains(c.Feet.Raised(c.RadiusM)) || touches(p.faces, c)
}

func touches(faces []Face, c level.Capsule) bool {
	shape := collide.Standing(c.RadiusM, c.HeightM)
	var t collide.Triangle
	for _, face := range faces {
		if t.Set(face.Triangle, c.Feet.Wide()) && t.Overlaps(shape) {
			return true
		}
	}
	return false
}

// SweepSphere moves a sphere a short way, and finds its first touch. It passes through nothing,
// however thin.
func (p *Probe) SweepSphere(s *Space, center, motion geom.Vec3, radiusM float32, skip int) (Hit, bool) {
	best, owner := collide.Hit{Fraction: 1}, None
	var t collide.Triangle
	for _, face := range p.Faces(s, geom.EmptyBox().With(center).With(center.Add(motion)).Grown(radiusM+flatM), skip) {
		if t.Set(face.Triangle, center.Wide()) && t.Cast(collide.Capsule{Radius: float64(radiusM)}, motion.Wide(), collide.SlopM, best.Fraction, &best) {
			owner = face.Owner
		}
	}
	return Hit{float32(float32(best.Fraction) * motion.Length()), best.Normal.Narrow(), owner}, best.Fraction < 1
}
