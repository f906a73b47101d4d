package solid

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// A Solid is a hull at a pose. One with no hull is empty.
type Solid struct {
	Hull   *Hull
	Pose   geom.Pose
	Bounds geom.Box
}

// Place returns a hull at a pose.
func Place(h *Hull, pose geom.Pose) Solid {
	half := h.Bounds.Max.Sub(h.Bounds.Min).Scale(0.5)
	extent := abs(pose.X).Scale(half.X).AddScaled(abs(pose.Y), half.Y).AddScaled(abs(pose.Z), half.Z)
	center := pose.World(h.Bounds.Center())
	return Solid{h, pose, geom.Box{Min: center.Sub(extent), Max: center.Add(extent)}}
}

func abs(v geom.Vec3) geom.Vec3 { return geom.V(math32.Abs(v.X), math32.Abs(v.Y), math32.Abs(v.Z)) }

// MayHit tests a ray against the hull's bounding sphere, centred on origin. It is cheaper than Solid.Raycast.
func (h *Hull) MayHit(origin, from, direction geom.Vec3, rangeM float32) bool {
	to := origin.Sub(from)
	miss := to.AddScaled(direction, -geom.Clamp(to.Dot(direction), 0, rangeM))
	reach := h.radiusM + coplanarM
	return miss.Dot(miss) <= float32(reach*reach)
}

// Raycast returns where a ray along a unit direction enters the solid. One that starts inside hits
// at once.
func (s *Solid) Raycast(from, direction geom.Vec3, rangeM float32) (distanceM float32, normal geom.Vec3, hit bool) {
	if !s.Hull.MayHit(s.Pose.Origin, from, direction, rangeM) {
		return 0, normal, false
	}
	from, direction = s.Pose.Local(from), s.Pose.Unturn(direction)
	normal = direction.Neg()
	for _, p := range s.Hull.planes {
		switch above, closing := p.above(from), -p.normal.Dot(direction); {
		case closing > 0 && above > float32(distanceM*closing):
			distanceM, normal = above/closing, p.normal
		case closing < 0:
			rangeM = min(rangeM, above/closing)
		case closing == 0 && above > 0:
			return 0, normal, false
		}
	}
	return distanceM, s.Pose.Turn(normal), distanceM <= rangeM
}

// Contains reports whether a point is inside the solid.
func (s *Solid) Contains(point geom.Vec3) bool {
	point = s.Pose.Local(point)
	for _, p := range s.Hull.planes {
		if p.above(point) > 0 {
			return false
		}
	}
	return true
}

// Nearest returns the point of the solid's own bounding box that is nearest to a point.
func (s *Solid) Nearest(point geom.Vec3) geom.Vec3 {
	return s.Pose.World(s.Hull.Bounds.Nearest(s.Pose.Local(point)))
}

// appendBatches appends the triangles whose bounds overlap a box.
func (s *Solid) appendBatches(batches []bvh.Batch, box *geom.Box) []bvh.Batch {
	var points [MaxHullPoints]geom.Vec3
	// A triangle is clear of the box if all its corners are beyond one side.
	var beyond [MaxHullPoints]uint8
	for i, local := range s.Hull.points {
		p := s.Pose.World(local)
		points[i] = p
		beyond[i] = bit(p.X < box.Min.X) | bit(p.Y < box.Min.Y)<<1 | bit(p.Z < box.Min.Z)<<2 |
			bit(p.X > box.Max.X)<<3 | bit(p.Y > box.Max.Y)<<4 | bit(p.Z > box.Max.Z)<<5
	}
	lane := 0
	for _, c := range s.Hull.triangles {
		if beyond[c[0]]&beyond[c[1]]&beyond[c[2]] != 0 {
			continue
		}
		if lane == 0 {
			batches = append(batches, bvh.Batch{})
		}
		batches[len(batches)-1].Set(lane, &geom.Triangle{A: points[c[0]], B: points[c[1]], C: points[c[2]]})
		lane = (lane + 1) % bvh.BatchSize
	}
	return batches
}

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
