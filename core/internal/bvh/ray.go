package bvh

import (
	"math/bits"
	"unsafe"

	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
)

// A Ray is prepared once for many box and triangle tests.
type Ray struct {
	// The kernels read these three by offset.
	origin  [3]float32
	inverse [3]float32
	near    [3]uint32 // per axis, the row of node.sides that the ray meets first

	// The triangle test shears space so that the ray runs along axis z.
	x, y, z                int
	shearX, shearY, scaleZ float32
}

// NewRay prepares a ray. Distances along it are in lengths of direction, which must not be zero.
func NewRay(origin, direction geom.Vec3) Ray {
	r := Ray{origin: [3]float32{origin.X, origin.Y, origin.Z}}
	d := [3]float32{direction.X, direction.Y, direction.Z}
	for axis, along := range d {
		size := math32.Abs(along)
		if size > math32.Abs(d[r.z]) {
			r.z = axis
		}
		// A finite inverse keeps NaN out of the box test.
		r.inverse[axis], r.near[axis] = 1/max(size, 1e-20), uint32(axis)
		if along < 0 {
			r.inverse[axis], r.near[axis] = -r.inverse[axis], uint32(axis+3)
		}
	}
	r.x, r.y = (r.z+1)%3, (r.z+2)%3
	r.shearX, r.shearY, r.scaleZ = d[r.x]/d[r.z], d[r.y]/d[r.z], 1/d[r.z]
	return r
}

// project gives a vertex the same result in every triangle that shares it.
func (r *Ray) project(vertex *geom.Vec3) (x, y, z float32) {
	v := (*[3]float32)(unsafe.Pointer(vertex))
	z = v[r.z] - r.origin[r.z]
	return v[r.x] - r.origin[r.x] - float32(r.shearX*z), v[r.y] - r.origin[r.y] - float32(r.shearY*z), z
}

// Distance returns how far along the ray the triangle a, b, c is, or a negative number for a
// miss. The test is watertight (Woop, Benthin and Wald, 2013): an edge gives its two triangles
// exactly opposite values, and zero counts for both.
func (r *Ray) Distance(a, b, c *geom.Vec3) float32 {
	ax, ay, az := r.project(a)
	bx, by, bz := r.project(b)
	cx, cy, cz := r.project(c)
	u := float32(cx*by) - float32(cy*bx)
	v := float32(ax*cy) - float32(ay*cx)
	w := float32(bx*ay) - float32(by*ax)
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return -1
	}
	sum := u + v + w
	if sum == 0 {
		return -1
	}
	return float32((float32(u*az)+float32(v*bz)+float32(w*cz))*r.scaleZ) / sum
}

// Raycast finds the nearest triangle within limit. With anyHit it stops at the first that it meets.
func (t *Tree) Raycast(r *Ray, limit float32, anyHit bool) (triangle uint32, distance float32, hit bool) {
	type pending struct {
		ref   ref
		entry float32
	}
	var stack [stackSize]pending
	var entries [width]float32
	for top := 1; top > 0; {
		top--
		next := stack[top]
		if next.entry > limit {
			continue
		}
		if next.ref&leafBit != 0 {
			for i, end := next.ref.triangles(); i < end; i++ {
				c := &t.Corners[i]
				d := r.Distance(&t.Vertices[c[0]], &t.Vertices[c[1]], &t.Vertices[c[2]])
				if d >= 0 && (d < limit || d == limit && (!hit || i < triangle)) {
					triangle, limit, hit = i, d, true
				}
			}
			if hit && anyHit {
				break
			}
			continue
		}
		n, base := &t.nodes[next.ref], top
		for mask := crossed(n, r, limit, &entries); mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros32(mask) % width
			at := top
			for ; at > base && stack[at-1].entry < entries[i]; at-- { // nearest on top
				stack[at] = stack[at-1]
			}
			stack[at] = pending{n.children[i], entries[i]}
			top++
		}
	}
	return triangle, limit, hit
}
