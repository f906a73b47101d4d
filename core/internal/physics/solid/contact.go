package solid

import "github.com/salient-net/salient/core/geom"

// A Contact is one point at which a solid overlaps a triangle.
type Contact struct {
	// Point is relative to the solid's origin. Moving the solid by Normal times DepthM frees it.
	Point, Normal geom.Vec3
	DepthM        float32
	Owner         int
}

const (
	// maxCorners is room for a triangle cut by every plane of the largest hull.
	maxCorners = 3 + 2*MaxHullPoints
	// faceBiasM makes a triangle's own normal win a near tie against the hull's. The hull's normals suit a corner that
	// pokes into it, but on a flat wall they would catch on the seams.
	faceBiasM = 0.05
	// pointsPerFace is enough to rest on one triangle without rocking.
	pointsPerFace = 4
)

// AppendContacts appends where a face reaches into the solid, if it does.
func (s *Solid) AppendContacts(contacts []Contact, face Face) []Contact {
	t := geom.Triangle{A: s.Pose.Local(face.A), B: s.Pose.Local(face.B), C: s.Pose.Local(face.C)}
	out := t.Normal()
	if out.Dot(t.A) > 0 {
		out = out.Neg()
	}
	depth := float32(0)
	for _, p := range s.Hull.points {
		depth = max(depth, out.Dot(t.A.Sub(p)))
	}
	if depth == 0 {
		return contacts
	}
	var buffers [2][maxCorners]geom.Vec3
	inside := append(buffers[0][:0], t.A, t.B, t.C)
	least := depth - faceBiasM
	for i, p := range s.Hull.planes {
		inside = clip(buffers[(i+1)%2][:0], inside, p)
		if len(inside) == 0 {
			return contacts
		}
		if d := -min(p.above(t.A), p.above(t.B), p.above(t.C)); d < least {
			out = p.normal.Neg()
			depth = d
			least = d
		}
	}
	count := min(len(inside), pointsPerFace)
	for i := range count {
		contacts = append(contacts, Contact{s.Pose.Turn(inside[i*len(inside)/count]), s.Pose.Turn(out), depth, face.Owner})
	}
	return contacts
}

// clip appends the part of a convex polygon that is behind a plane.
func clip(kept, polygon []geom.Vec3, p plane) []geom.Vec3 {
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		a, b := p.above(from), p.above(to)
		if (a > 0) != (b > 0) && len(kept) < maxCorners {
			kept = append(kept, from.Lerp(to, a/(a-b)))
		}
		from = to
		if b <= 0 && len(kept) < maxCorners {
			kept = append(kept, to)
		}
	}
	return kept
}
