package collide

import (
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// These are the portable twins of the kernels. They take the same steps and give the same numbers, in
// the lanes that are in use.

const (
	// tiny keeps a division finite.
	tiny = 1e-30
	// A fence stands back by marginShare of the triangle's greatest coordinate plus marginM, which is
	// more than all the rounding.
	marginShare = 1e-6
	marginM     = 4
)

// buildFencesPortable tries two directions for each triangle: towards the nearest point of its edges,
// and its normal. One of them is the shortest way to it. A poor direction gives a loose fence, but never
// a wrong one, as the fence is placed by the corners.
func buildFencesPortable(fences []fence, batches []bvh.Batch, q *query) {
	for i := range batches {
		for lanes := batches[i].Lanes; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes) % width
			corner := func(which int) geom.Vec3 { return batches[i].Corner(which, lane).Sub(q.origin).Sub(q.base) }
			a := corner(0)
			b := corner(1)
			c := corner(2)
			way := wayToEdge(a, b, q.length)
			for _, other := range [...]geom.Vec3{wayToEdge(b, c, q.length), wayToEdge(c, a, q.length)} {
				if other.Dot(other) < way.Dot(way) {
					way = other
				}
			}
			face := b.Sub(a).Cross(c.Sub(a))
			if math.Signbit(float64(face.Dot(a.Raised(-float32(q.length * 0.5))))) {
				face = face.Neg()
			}
			normal, offset, room := fenceAcross(way, a, b, c, q.length)
			if faceNormal, faceOffset, faceRoom := fenceAcross(face, a, b, c, q.length); room < faceRoom {
				normal, offset = faceNormal, faceOffset
			}
			f := &fences[i]
			size := max(greatest(a), greatest(b), greatest(c))
			f.normal[0][lane] = normal.X
			f.normal[1][lane] = normal.Y
			f.normal[2][lane] = normal.Z
			f.offset[lane] = offset - float32((math.Float32frombits(size)+marginM)*marginShare)
		}
	}
}

// greatest returns the bits of the greatest part of v, less its sign.
func greatest(v geom.Vec3) uint32 {
	return max(math.Float32bits(v.X)<<1, math.Float32bits(v.Y)<<1, math.Float32bits(v.Z)<<1) >> 1
}

// wayToEdge is nearestOnEdge without a branch: the way to an edge from the segment that rises from zero.
func wayToEdge(from, to geom.Vec3, length float32) geom.Vec3 {
	back := from.Sub(to)
	flat := max(float32(back.X*back.X)+float32(back.Z*back.Z), tiny)
	across := float32(from.X*back.X) + float32(from.Z*back.Z)
	end := geom.Clamp(from.Y-float32(back.Y*geom.Clamp(across/flat, 0, 1)), 0, length)
	along := geom.Clamp((across+float32((from.Y-end)*back.Y))/(flat+float32(back.Y*back.Y)), 0, 1)
	point := from.Sub(back.Scale(along))
	return point.Raised(-geom.Clamp(point.Y, 0, length))
}

// fenceAcross also returns how far the segment is in front of the fence.
func fenceAcross(way, a, b, c geom.Vec3, length float32) (normal geom.Vec3, offset, room float32) {
	normal = way.Scale(1 / geom.Sqrt(max(way.Dot(way), tiny)))
	offset = min(normal.Dot(a), normal.Dot(b), normal.Dot(c))
	return normal, offset, offset - float32(max(normal.Y, 0)*length)
}

func siftPortable(fences []fence, batches []bvh.Batch, q *query) {
	for i := range batches {
		f := &fences[i]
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
