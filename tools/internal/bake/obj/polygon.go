package obj

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A splitter cuts polygons into triangles by clipping ears. It holds only scratch space.
type splitter struct {
	ring []geom.Vec3
	// refused marks the corners known not to be ears. That changes only when a neighbour is clipped, so each
	// corner is tested about three times, whatever the outline.
	refused   []bool
	normal    geom.Vec3d
	triangles []geom.Triangle
	// trials counts the calls of isEar.
	trials int
}

// split returns len(corners)-2 triangles with the polygon's winding, valid until the next call. A
// convex polygon becomes a fan from its first corner, which is how other programs show a bent quad.
func (s *splitter) split(corners []geom.Vec3) []geom.Triangle {
	s.triangles = s.triangles[:0]
	if len(corners) == 3 {
		s.triangles = append(s.triangles, geom.Triangle{A: corners[0], B: corners[1], C: corners[2]})
		return s.triangles
	}
	s.ring = append(s.ring[:0], corners...)
	s.normal = geom.Vec3d{}
	for i := 2; i < len(corners); i++ {
		s.normal = s.normal.Add(area(corners[0], corners[i-1], corners[i]))
	}
	// A polygon that crosses itself, or has no area, may have no ear. Once a whole lap has found
	// none, the rest is cut as a fan.
	s.refused = append(s.refused[:0], make([]bool, len(corners))...)
	for tip, passed := 1, 0; len(s.ring) > 2; tip %= len(s.ring) {
		count := len(s.ring)
		before, after := (tip+count-1)%count, (tip+1)%count
		t := geom.Triangle{A: s.ring[before], B: s.ring[tip], C: s.ring[after]}
		if passed < count && count > 3 {
			s.refused[tip] = s.refused[tip] || !s.isEar(t)
			if s.refused[tip] {
				tip, passed = tip+1, passed+1
				continue
			}
			passed = 0
		}
		s.triangles = append(s.triangles, t)
		s.refused[before] = false
		s.refused[after] = false
		s.ring = slices.Delete(s.ring, tip, tip+1)
		s.refused = slices.Delete(s.refused, tip, tip+1)
	}
	return s.triangles
}

// area returns a triangle's normal, with a length of twice its area.
func area(a, b, c geom.Vec3) geom.Vec3d { return b.Wide().Sub(a.Wide()).Cross(c.Wide().Sub(a.Wide())) }

// turn is positive where a, b, c bend the way that the polygon winds.
func (s *splitter) turn(a, b, c geom.Vec3) float64 { return area(a, b, c).Dot(s.normal) }

func (s *splitter) isEar(t geom.Triangle) bool {
	s.trials++
	if t.A == t.B || t.B == t.C || t.A == t.C {
		return true // a repeated corner: cutting it changes nothing
	}
	if s.turn(t.A, t.B, t.C) <= 0 {
		return false
	}
	// A corner may appear twice, where a slit joins a hole to the outline.
	return !slices.ContainsFunc(s.ring, func(p geom.Vec3) bool {
		return s.turn(t.C, t.A, p) >= 0 && s.turn(t.A, t.B, p) >= 0 && s.turn(t.B, t.C, p) >= 0 &&
			p != t.A && p != t.B && p != t.C
	})
}
