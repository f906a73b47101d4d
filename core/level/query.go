package level

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/collide"
)

// A Hit is where a ray or a capsule first meets the level. Of two triangles at the same
// distance, a ray names the one with the lower index.
type Hit struct {
	DistanceM float32
	// Normal is a unit vector that faces whatever made the hit.
	Normal   geom.Vec3
	Triangle int
}

// Raycast finds the nearest triangle within rangeM along a unit direction. Both sides of a
// triangle count, and no ray slips between two that share an edge.
func (l *Level) Raycast(origin, direction geom.Vec3, rangeM float32) (Hit, bool) {
	var ray bvh.Ray
	if !aim(&ray, origin, direction, rangeM) || !l.tree.Nearest(&ray) {
		return Hit{}, false
	}
	return Hit{ray.Limit, l.tree.HitNormal(&ray), int(ray.Triangle)}, true
}

// Reach is Raycast for a caller that needs only the distance, which is rangeM if the ray hits nothing.
func (l *Level) Reach(origin, direction geom.Vec3, rangeM float32) float32 {
	var ray bvh.Ray
	if !aim(&ray, origin, direction, rangeM) {
		return rangeM
	}
	l.tree.Nearest(&ray)
	return ray.Limit
}

// Blocked reports whether a triangle lies between two points. It is faster than Raycast.
func (l *Level) Blocked(from, to geom.Vec3) bool { return l.BlockedBy(from, to, new(uint32)) }

// BlockedBy is Blocked for a line that is tested again and again. It stores in hint the part of the BVH that blocked
// the line, and next time searches there first. A hint starts as zero, and no value of it changes the answer.
func (l *Level) BlockedBy(from, to geom.Vec3, hint *uint32) bool {
	var ray bvh.Ray
	return aim(&ray, from, to.Sub(from), 1) && l.tree.Any(&ray, hint)
}

// aim sets a ray, and reports whether it can be cast.
func aim(ray *bvh.Ray, origin, direction geom.Vec3, length float32) bool {
	ray.Aim(origin, direction, length)
	return bvh.Castable(origin, direction, length)
}

// AppendTriangles appends the index of each triangle whose bounds overlap a box, in an order that is the same
// everywhere. That includes the triangles of height fields, but not their holes.
func (l *Level) AppendTriangles(indices []uint32, box geom.Box) []uint32 {
	return l.tree.AppendOverlapping(indices, box)
}

// A Capsule stands upright on its lowest point. Its height is at least twice its radius.
type Capsule struct {
	Feet             geom.Vec3
	RadiusM, HeightM float32
}

// Bounds returns the smallest box that holds the capsule.
func (c Capsule) Bounds() geom.Box {
	return geom.Box{
		Min: c.Feet.Add(geom.V(-c.RadiusM, 0, -c.RadiusM)),
		Max: c.Feet.Add(geom.V(c.RadiusM, c.HeightM, c.RadiusM)),
	}
}

// Overlaps reports whether a triangle reaches more than half a millimetre into a capsule.
func (l *Level) Overlaps(c Capsule) bool {
	var buffer [64]uint32
	var t collide.Triangle
	shape := collide.Standing(c.RadiusM, c.HeightM)
	for _, index := range l.tree.AppendOverlapping(buffer[:0], c.Bounds()) {
		if t.Set(l.tree.Triangle(index), c.Feet.Wide()) && t.Overlaps(shape) {
			return true
		}
	}
	return false
}

// sweepSegmentM is how much of a sweep one box query covers. One box around a long diagonal
// would hold much of the map.
const sweepSegmentM = 4

// Sweep moves a capsule up to rangeM along a unit direction and finds its first touch. Grazing a
// triangle by under half a millimetre is no touch, nor is moving out of one.
func (l *Level) Sweep(c Capsule, direction geom.Vec3, rangeM float32) (Hit, bool) {
	if !bvh.Castable(c.Feet, direction, rangeM) {
		return Hit{}, false
	}
	rangeM = min(rangeM, 4*MaxCoordinateM)
	motion := direction.Wide().Scale(float64(rangeM))
	best, triangle := collide.Hit{Fraction: 1}, -1
	var buffer [64]uint32
	var t collide.Triangle
	shape := collide.Standing(c.RadiusM, c.HeightM)
	for done := float32(0); done < float32(float32(best.Fraction)*rangeM); done += sweepSegmentM {
		from, to := c, c
		from.Feet = c.Feet.AddScaled(direction, done)
		to.Feet = c.Feet.AddScaled(direction, min(done+sweepSegmentM, rangeM))
		for _, index := range l.tree.AppendOverlapping(buffer[:0], from.Bounds().Union(to.Bounds()).Grown(0.01)) {
			if t.Set(l.tree.Triangle(index), c.Feet.Wide()) && t.Cast(shape, motion, collide.SlopM, best.Fraction, &best) {
				triangle = int(index)
			}
		}
	}
	if triangle < 0 {
		return Hit{}, false
	}
	return Hit{float32(best.Fraction * float64(rangeM)), best.Normal.Narrow(), triangle}, true
}
