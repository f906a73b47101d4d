// Package solid answers collision queries against the static level and the dynamic convex bodies in it, so that one
// query sees both and the level's BVH is never rebuilt. It knows shapes, and nothing of what they stand for.
package solid

import (
	"errors"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// MaxHullPoints keeps the brute-force construction, and every contact test, small.
const MaxHullPoints = 16

// coplanarM is how far from a face's plane a point may be and still lie on it.
const coplanarM = 1e-3

// A plane has the points p with normal·p <= offset behind it.
type plane struct {
	normal geom.Vec3
	offset float32
}

func (p plane) above(point geom.Vec3) float32 { return p.normal.Dot(point) - p.offset }

// A Hull is a convex polyhedron in its own space.
type Hull struct {
	Bounds    geom.Box
	points    []geom.Vec3
	planes    []plane
	triangles [][3]uint8
	radiusM   float32
}

// NewHull returns the convex hull of a few points, which must surround the origin.
func NewHull(points []geom.Vec3) (*Hull, error) {
	if len(points) > MaxHullPoints {
		return nil, errors.New("has too many points")
	}
	h := &Hull{points: points}
	for i, a := range points {
		for j, b := range points[:i] {
			for _, c := range points[:j] {
				normal := geom.Triangle{A: a, B: b, C: c}.Normal()
				h.addFace(plane{normal, normal.Dot(a)})
				h.addFace(plane{normal.Neg(), -normal.Dot(a)})
			}
		}
	}
	if len(h.planes) < 4 || slices.ContainsFunc(h.planes, func(p plane) bool { return p.offset < 0.1 }) {
		return nil, errors.New("must surround the origin by at least 0.1 m on every side")
	}
	h.measure()
	return h, nil
}

// addFace adds a plane that is new and has no point in front of it, and the triangles on it.
func (h *Hull) addFace(face plane) {
	if face.normal == (geom.Vec3{}) || slices.ContainsFunc(h.planes, func(p plane) bool { return p.normal.Dot(face.normal) > 0.99999 }) {
		return
	}
	var on []uint8
	var center geom.Vec3
	for i, p := range h.points {
		if face.above(p) > coplanarM {
			return
		}
		if face.above(p) > -coplanarM {
			on, center = append(on, uint8(i)), center.Add(p)
		}
	}
	center = center.Scale(1 / float32(len(on)))
	x := h.points[on[0]].Sub(center)
	bearing := func(i uint8) int {
		offset := h.points[i].Sub(center)
		return int(geom.Atan2(offset.Dot(face.normal.Cross(x)), offset.Dot(x)))
	}
	slices.SortStableFunc(on, func(a, b uint8) int { return bearing(a) - bearing(b) })
	h.planes = append(h.planes, face)
	for i := 2; i < len(on); i++ {
		h.triangles = append(h.triangles, [3]uint8{on[0], on[i-1], on[i]})
	}
}

// RadiusM returns how far the hull reaches from its origin.
func (h *Hull) RadiusM() float32 { return h.radiusM }

func (h *Hull) measure() {
	h.Bounds = geom.EmptyBox()
	h.radiusM = 0
	for _, p := range h.points {
		h.Bounds = h.Bounds.With(p)
		h.radiusM = max(h.radiusM, p.Length())
	}
}

var cube, _ = NewHull([]geom.Vec3{
	geom.V(-1, -1, -1), geom.V(1, -1, -1), geom.V(-1, 1, -1), geom.V(1, 1, -1),
	geom.V(-1, -1, 1), geom.V(1, -1, 1), geom.V(-1, 1, 1), geom.V(1, 1, 1),
})

// NewBox returns the box that reaches half each way from the origin.
func NewBox(half geom.Vec3) *Hull {
	stretch := func(v geom.Vec3) geom.Vec3 {
		return geom.V(float32(v.X*half.X), float32(v.Y*half.Y), float32(v.Z*half.Z))
	}
	h := &Hull{triangles: cube.triangles}
	for _, p := range cube.points {
		h.points = append(h.points, stretch(p))
	}
	for _, p := range cube.planes {
		h.planes = append(h.planes, plane{p.normal, stretch(p.normal).Length()})
	}
	h.measure()
	return h
}
