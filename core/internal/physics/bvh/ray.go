package bvh

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

const (
	signBit = 1 << 31
	// minDirectionBits is the bits of 1e-20. Dividing by no less keeps NaN out of the box test.
	minDirectionBits = 0x1e3ce508
	// missed is the sort key of a child that a ray does not cross, and the Triangle of a ray that hit nothing.
	missed = math.MaxUint32
)

// A Segment goes from an origin along a direction, as far as a limit in lengths of that direction.
type Segment struct {
	Origin, Direction geom.Vec3
	Limit             float32
}

// Castable reports whether a ray may be cast. It rejects NaN, infinity and the zero direction, on which processors
// disagree.
func Castable(origin, direction geom.Vec3, length float32) bool {
	const least, most = 0x2b8cbccc, 0x49742400 // the bits of 1e-12 and 1e6
	along := greatestBits(direction)
	return along > least && max(along, greatestBits(origin)) <= most && length >= 0
}

// greatestBits returns the bits of the greatest part of v, less its sign. NaN is the greatest of all.
func greatestBits(v geom.Vec3) uint32 {
	return max(math.Float32bits(v.X)<<1, math.Float32bits(v.Y)<<1, math.Float32bits(v.Z)<<1) >> 1
}

// A Ray is one query and its answer. Distances along it are in lengths of Direction, which must not be zero. Origin and
// Direction must be finite. Its first fields are laid out as in Segment, so that the assembly reads both by the same
// offsets.
type Ray struct {
	Origin, Direction geom.Vec3
	// Limit is how far to look, and after a hit how far away that is. It must not be negative.
	Limit float32
	// Triangle is the index of the one that was hit.
	Triangle uint32
	leaf     ref
}

// Aim sets a ray's query. Assigning a whole Ray would copy it, which stalls the assembly's loads.
func (r *Ray) Aim(origin, direction geom.Vec3, limit float32) {
	r.Origin = origin
	r.Direction = direction
	r.Limit = limit
}

// Forget readies a ray for Offer: it has then hit nothing.
func (r *Ray) Forget() {
	r.Limit = unsigned(r.Limit)
	r.Triangle = missed
}

// Offer takes a triangle as the ray's hit if it is the nearest so far, and reports whether it is. A negative distance is a
// miss.
func (r *Ray) Offer(distance float32, triangle uint32) bool {
	if distance >= 0 && (distance < r.Limit || distance == r.Limit && triangle < r.Triangle) {
		r.Limit = unsigned(distance)
		r.Triangle = triangle
		return true
	}
	return false
}

// Nearest finds the nearest triangle within the ray's limit.
func (t *Tree) Nearest(r *Ray) bool {
	t.cast(r, root, false)
	return r.Triangle != missed
}

// HitNormal returns the unit normal of the triangle that a ray hit, on the ray's side.
func (t *Tree) HitNormal(r *Ray) geom.Vec3 {
	l := t.leaf(r.leaf)
	lane := r.Triangle - l.first()
	a := l.vertex(l.slot(0, lane)).Wide()
	return r.Facing(l.vertex(l.slot(1, lane)).Wide().Sub(a).Cross(l.vertex(l.slot(2, lane)).Wide().Sub(a)))
}

// Facing returns a triangle's normal, of any length and either side, as a unit vector on the ray's side.
func (r *Ray) Facing(normal geom.Vec3d) geom.Vec3 {
	length := normal.Length()
	if length == 0 {
		return r.Direction.Neg()
	}
	// Either side is as likely, so a branch would be mispredicted half the time.
	return normal.Scale(math.Copysign(1/length, -normal.Dot(r.Direction.Wide()))).Narrow()
}

// Any reports whether there is a triangle within the ray's limit. It searches outwards from the leaf that hint
// names, and after a hit sets hint to that triangle's leaf. Zero, like any number that names no
// leaf, is no hint.
func (t *Tree) Any(r *Ray, hint *uint32) bool {
	start := root
	if offset := *hint - 1; uint64(offset) < uint64(len(t.leaves)) && t.leaves[offset] >= leafMark {
		start = leafBit | ref(offset)
	}
	t.cast(r, start, true)
	if r.Triangle == missed {
		return false
	}
	*hint = uint32(r.leaf&^leafBit) + 1
	return true
}

// Shorten sets the limit of each ray that is Castable to the distance that Nearest would find. For many
// rays it is faster.
func (t *Tree) Shorten(rays []Segment) {
	from := 0
	for i := range rays {
		if r := &rays[i]; !Castable(r.Origin, r.Direction, r.Limit) {
			t.shorten(rays[from:i])
			from = i + 1
		}
	}
	t.shorten(rays[from:])
}

func (t *Tree) shortenEach(rays []Segment) {
	var r Ray
	for i := range rays {
		r.Aim(rays[i].Origin, rays[i].Direction, rays[i].Limit)
		t.Nearest(&r)
		rays[i].Limit = r.Limit
	}
}

// A caster is a ray prepared for many box and triangle tests.
type caster struct {
	Ray
	anyHit          bool
	origin, inverse [3]float32
	near            [3]int // for each axis, the row of a block that the ray meets first

	shear Shear
	work  Work
}

func newCaster(r *Ray) caster {
	c := caster{Ray: *r, origin: [3]float32{r.Origin.X, r.Origin.Y, r.Origin.Z}}
	c.Forget()
	c.shear.Aim(r)
	d := [3]float32{r.Direction.X, r.Direction.Y, r.Direction.Z}
	for axis, along := range d {
		bits := math.Float32bits(along)
		c.inverse[axis] = 1 / math.Float32frombits(max(bits&^signBit, minDirectionBits)|bits&signBit)
		c.near[axis] = axis + 3*int(bits/signBit)
	}
	return c
}

func unsigned(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ signBit) }

// castPortable searches under start, and then under each node above it in turn.
func (t *Tree) castPortable(r *Ray, start ref, anyHit bool, work *Work) {
	c := newCaster(r)
	c.anyHit = anyHit
	for over := c.visit(t, start, width); !over && start != root; {
		left := t.parentOf(start)
		start = ref(left / width)
		over = c.visit(t, start, uint32(left%width))
	}
	*r = c.Ray
	work.Nodes += c.work.Nodes
	work.Leaves += c.work.Leaves
}

// visit goes through a node's children but the one in the lane skip, the nearest first, and reports
// whether the query is over.
func (c *caster) visit(t *Tree, at ref, skip uint32) bool {
	if at&leafBit != 0 {
		c.work.Leaves++
		c.testLeaf(t.leaf(at), at)
		return c.anyHit && c.Triangle != missed
	}
	c.work.Nodes++
	n := &t.nodes[at]
	var keys [width]uint32
	for _, key := range keys[:c.testBoxes(&n.boxes, &keys)] {
		if key > math.Float32bits(c.Limit)|(width-1) {
			break
		}
		if key%width != skip && c.visit(t, n.children[key%width], width) {
			return true
		}
	}
	return false
}

// testBoxes sets, in rising order, a key for each child that the ray crosses: the bits of the
// distance at which it enters, with the child's lane in the lowest three. It returns how many.
//
// As integers, the bits of distances that are not negative sort as the distances do.
func (c *caster) testBoxes(b *block, keys *[width]uint32) (count int) {
	nearX := &b[c.near[0]]
	nearY := &b[c.near[1]]
	nearZ := &b[c.near[2]]
	farX := &b[3-c.near[0]]
	farY := &b[5-c.near[1]]
	farZ := &b[7-c.near[2]]
	reach := func(side float32, axis int) int32 {
		return int32(math.Float32bits(float32((side - c.origin[axis]) * c.inverse[axis])))
	}
	for i := range width {
		entry := max(reach(nearX[i], 0), reach(nearY[i], 1), reach(nearZ[i], 2), 0)
		if entry > min(reach(farX[i], 0), reach(farY[i], 1), reach(farZ[i], 2), int32(math.Float32bits(c.Limit))) {
			continue
		}
		key, at := uint32(entry)&^(width-1)|uint32(i), count
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
		count++
	}
	return count
}

func (c *caster) testLeaf(l leaf, at ref) {
	var projected [3 * width]geom.Vec3
	n := l.vertices()
	xs := l[headerWords+c.shear.x*n:]
	ys := l[headerWords+c.shear.y*n:]
	zs := l[headerWords+c.shear.z*n:]
	for i := range n {
		projected[i] = c.shear.project(math.Float32frombits(xs[i]), math.Float32frombits(ys[i]), math.Float32frombits(zs[i]))
	}
	for lane := range l.count() {
		d := c.shear.Distance(projected[l.slot(0, lane)], projected[l.slot(1, lane)], projected[l.slot(2, lane)])
		if c.Offer(d, l.first()+lane) {
			c.leaf = at
		}
	}
}
