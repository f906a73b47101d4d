package sceneimport

import (
	"iter"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// planeMarginM is how far an infinite plane extends past the rest of the level.
const planeMarginM = 256

// planeBounds returns the box to which infinite planes are clipped.
func (s *Scene) planeBounds() geom.Box {
	bounds := geom.EmptyBox()
	for _, face := range s.Faces {
		bounds = bounds.Union(face.Bounds())
	}
	for i := range s.HeightFields {
		bounds = bounds.Union(s.HeightFields[i].Bounds())
	}
	if bounds == geom.EmptyBox() { // the level has nothing but planes
		bounds = geom.Box{}
	}
	// The limit is a metre short, so that rounding puts no corner out of range.
	limit := geom.Box{}.Grown(level.MaxCoordinateM - 1)
	bounds = bounds.Grown(planeMarginM)
	return geom.Box{Min: bounds.Min.Max(limit.Min), Max: bounds.Max.Min(limit.Max)}
}

// plane returns the part of a WorldBoundaryShape3D that is inside bounds.
func plane(normal vec, distance float64, at transform, bounds geom.Box) iter.Seq[triangle] {
	normal = normal.Unit()
	u := normal.Cross(vec{X: 1})
	if u.Length() < 0.5 {
		u = normal.Cross(vec{Y: 1})
	}
	u, v := at.turn(u).Unit(), at.turn(u.Cross(normal))
	v = v.AddScaled(u, -v.Dot(u)).Unit()
	centre := at.apply(normal.Scale(distance))
	centre = centre.AddScaled(u, -centre.Dot(u)).AddScaled(v, -centre.Dot(v)) // the nearest point to the origin
	u = u.Scale(4 * level.MaxCoordinateM)
	v = v.Scale(4 * level.MaxCoordinateM)

	corners := []vec{centre.Add(u), centre.Add(v), centre.Sub(u), centre.Sub(v)}
	for axis := range 3 {
		corners = clip(corners, func(p vec) float64 { return p.Axis(axis) - float64(bounds.Min.Axis(axis)) })
		corners = clip(corners, func(p vec) float64 { return float64(bounds.Max.Axis(axis)) - p.Axis(axis) })
	}
	return func(yield func(triangle) bool) {
		for i := 2; i < len(corners); i++ {
			if !yield(triangle{corners[0], corners[i-1], corners[i]}) {
				return
			}
		}
	}
}

// clip keeps the part of a convex polygon whose depth is not negative.
func clip(corners []vec, depth func(vec) float64) (kept []vec) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		if depth(a) >= 0 {
			kept = append(kept, a)
		}
		if (depth(a) >= 0) != (depth(b) >= 0) {
			kept = append(kept, a.Lerp(b, depth(a)/(depth(a)-depth(b))))
		}
	}
	return kept
}
