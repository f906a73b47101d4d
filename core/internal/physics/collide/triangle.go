// Package collide is the narrow phase: an upright capsule against one triangle, and the nearest
// point that satisfies a few planes. It knows nothing of levels or players.
//
// It works in 64 bits and relative to an origin near the capsule, so a triangle kilometres wide
// at the edge of the map behaves like a small one at its centre.
package collide

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// Vec is a point relative to the caller's origin, or a direction.
type Vec = geom.Vec3d

// A Capsule is the points within Radius of the segment that rises Length from Base.
type Capsule struct {
	Base           Vec
	Length, Radius float64
}

// Standing returns the capsule of a height whose lowest point is the origin.
func Standing(radiusM, heightM float32) Capsule {
	radius := float64(radiusM)
	return Capsule{Base: Vec{Y: radius}, Length: max(float64(heightM)-radius-radius, 0), Radius: radius}
}

// A Triangle is prepared for many tests.
type Triangle struct {
	a, b, c Vec
	// Normal is a unit normal of either side.
	Normal Vec
}

// Set prepares t from source, relative to origin. It reports false for a triangle with no area,
// which its neighbours' edges cover.
func (t *Triangle) Set(source geom.Triangle, origin Vec) bool {
	return t.set(source.A.Wide().Sub(origin), source.B.Wide().Sub(origin), source.C.Wide().Sub(origin))
}

func (t *Triangle) set(a, b, c Vec) bool {
	t.a = a
	t.b = b
	t.c = c
	normal := b.Sub(a).Cross(c.Sub(a))
	size := normal.Length()
	if size < 1e-12 {
		return false
	}
	t.Normal = normal.Scale(1 / size)
	return true
}

// A Contact is where a capsule and a triangle are nearest to each other.
type Contact struct {
	// Point is on the triangle, and Normal points from there to the capsule.
	Point, Normal Vec
	// Gap is negative when the two overlap.
	Gap float64
	// OnFace is false for a contact with an edge or a corner.
	OnFace bool
}

// Contact returns the nearest approach of c to t.
func (t *Triangle) Contact(c Capsule) Contact {
	normal, end, near, far := t.facing(c)
	if near <= 0 && far > near { // the segment crosses the plane
		end = c.Base.Raised(geom.Clamp(t.Normal.Dot(t.a.Sub(c.Base))/t.Normal.Y, 0, c.Length))
	}
	if t.containsProjection(end) {
		return Contact{end.AddScaled(normal, -max(near, 0)), normal, near - c.Radius, true}
	}
	point, offset := nearestOnEdge(t.a, t.b, c)
	least := offset.Dot(offset)
	if p, o := nearestOnEdge(t.b, t.c, c); o.Dot(o) < least {
		point = p
		offset = o
		least = o.Dot(o)
	}
	if p, o := nearestOnEdge(t.c, t.a, c); o.Dot(o) < least {
		point = p
		offset = o
		least = o.Dot(o)
	}
	distance := math.Sqrt(least)
	if distance > 1e-9 {
		normal = offset.Scale(1 / distance)
	}
	return Contact{point, normal, distance - c.Radius, false}
}

// Overlaps reports whether t reaches more than SlopM into c.
func (t *Triangle) Overlaps(c Capsule) bool { return t.PlaneGap(c) < 0 && t.Contact(c).Gap < -SlopM }

// PlaneGap is a cheap lower bound of Contact(c).Gap.
func (t *Triangle) PlaneGap(c Capsule) float64 {
	_, _, near, _ := t.facing(c)
	return near - c.Radius
}

// facing returns the normal of the side that the capsule's middle is on, the end of its segment
// that is lowest along that normal, and how far both ends are over the plane.
func (t *Triangle) facing(c Capsule) (normal, end Vec, near, far float64) {
	normal, near = t.Normal, t.Normal.Dot(c.Base.Sub(t.a))
	far = near + float64(normal.Y*c.Length)
	if near+far < 0 {
		normal = normal.Neg()
		near = -near
		far = -far
	}
	if far < near {
		return normal, c.Base.Raised(c.Length), far, near
	}
	return normal, c.Base, near, far
}

// containsProjection reports whether p, projected along the normal, is within the triangle.
func (t *Triangle) containsProjection(p Vec) bool {
	a := t.a.Sub(p)
	b := t.b.Sub(p)
	c := t.c.Sub(p)
	return a.Cross(b).Dot(t.Normal) >= 0 && b.Cross(c).Dot(t.Normal) >= 0 && c.Cross(a).Dot(t.Normal) >= 0
}

// nearestOnEdge returns the point of an edge nearest to a capsule's segment, and the way from
// there to the segment.
func nearestOnEdge(from, to Vec, c Capsule) (point, offset Vec) {
	edge, toBase := to.Sub(from), c.Base.Sub(from)
	// Seen from above the segment is a point, which settles it unless the edge passes over or
	// under the segment. Then one of the segment's ends is nearest.
	flat := float64(edge.X*edge.X) + float64(edge.Z*edge.Z)
	across := float64(toBase.X*edge.X) + float64(toBase.Z*edge.Z)
	along := 0.0
	if flat > 1e-18 {
		along = geom.Clamp(across/flat, 0, 1)
	}
	height := float64(edge.Y*along) - toBase.Y
	if end := geom.Clamp(height, 0, c.Length); end != height {
		along = geom.Clamp((across+float64((toBase.Y+end)*edge.Y))/(flat+float64(edge.Y*edge.Y)), 0, 1)
	}
	point = from.AddScaled(edge, along)
	return point, c.Base.Raised(geom.Clamp(point.Y-c.Base.Y, 0, c.Length)).Sub(point)
}
