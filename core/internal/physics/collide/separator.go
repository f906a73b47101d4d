package collide

import (
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// These are the portable versions of kernel_amd64.s. They take the same steps and give the same numbers, in the lanes
// that are in use.

const (
	// tiny is a lower bound for divisors, which keeps the quotient finite.
	tiny = 1e-30
	// A separator is moved away from its triangle by relativeMargin times the sum of marginM and the triangle's
	// greatest coordinate. That is more than all the rounding.
	relativeMargin = 1e-6
	marginM        = 4
)

// buildSeparatorsPortable tries two normals for each triangle: the direction to the nearest point of its edges, and its
// face normal. One of them is the shortest way to it. A poor normal gives a loose separator but never a wrong one, as
// the triangle's corners set the offset.
func buildSeparatorsPortable(separators []separatorBatch, batches []bvh.Batch, q *query) {
	for i := range batches {
		for lanes := batches[i].Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) % width
			corner := func(which int) geom.Vec3 { return batches[i].Corner(which, lane).Sub(q.origin).Sub(q.base) }
			a := corner(0)
			b := corner(1)
			c := corner(2)
			direction := offsetToEdge(a, b, q.length)
			for _, other := range [...]geom.Vec3{offsetToEdge(b, c, q.length), offsetToEdge(c, a, q.length)} {
				if other.Dot(other) < direction.Dot(direction) {
					direction = other
				}
			}
			face := b.Sub(a).Cross(c.Sub(a))
			if math.Signbit(float64(face.Dot(a.Raised(-float32(q.length * 0.5))))) {
				face = face.Neg()
			}
			normal, offset, room := separatorAcross(direction, a, b, c, q.length)
			if faceNormal, faceOffset, faceRoom := separatorAcross(face, a, b, c, q.length); room < faceRoom {
				normal, offset = faceNormal, faceOffset
			}
			f := &separators[i]
			size := max(greatest(a), greatest(b), greatest(c))
			f.normal[0][lane] = normal.X
			f.normal[1][lane] = normal.Y
			f.normal[2][lane] = normal.Z
			f.offset[lane] = offset - float32((math.Float32frombits(size)+marginM)*relativeMargin)
		}
	}
}

// greatest returns the bits of the greatest part of v, less its sign.
func greatest(v geom.Vec3) uint32 {
	return max(math.Float32bits(v.X)<<1, math.Float32bits(v.Y)<<1, math.Float32bits(v.Z)<<1) >> 1
}

// offsetToEdge is nearestOnEdge without a branch. It returns the shortest vector to an edge from the upright segment
// that starts at the origin.
func offsetToEdge(from, to geom.Vec3, length float32) geom.Vec3 {
	back := from.Sub(to)
	flat := max(float32(back.X*back.X)+float32(back.Z*back.Z), tiny)
	across := float32(from.X*back.X) + float32(from.Z*back.Z)
	end := geom.Clamp(from.Y-float32(back.Y*geom.Clamp(across/flat, 0, 1)), 0, length)
	along := geom.Clamp((across+float32((from.Y-end)*back.Y))/(flat+float32(back.Y*back.Y)), 0, 1)
	point := from.Sub(back.Scale(along))
	return point.Raised(-geom.Clamp(point.Y, 0, length))
}

// separatorAcross returns the separator whose normal is along a direction, and how far in front of it the segment is.
func separatorAcross(direction, a, b, c geom.Vec3, length float32) (normal geom.Vec3, offset, room float32) {
	normal = direction.Scale(1 / geom.Sqrt(max(direction.Dot(direction), tiny)))
	offset = min(normal.Dot(a), normal.Dot(b), normal.Dot(c))
	return normal, offset, offset - float32(max(normal.Y, 0)*length)
}

func cullPortable(separators []separatorBatch, batches []bvh.Batch, q *query) {
	for i := range batches {
		f := &separators[i]
		f.crossed = 0
		for lanes := batches[i].Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) % width
			normal := geom.V(f.normal[0][lane], f.normal[1][lane], f.normal[2][lane])
			gap := f.offset[lane] - normal.Dot(q.base) - float32(max(normal.Y, 0)*q.length) - q.radius
			if closing := max(normal.Dot(q.motion), tiny); gap-closing < q.floor {
				f.crossed |= 1 << lane
				f.earliest[lane] = max(gap, 0) / closing
			}
		}
	}
}
