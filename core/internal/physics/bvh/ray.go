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

// Nearest finds the nearest triangle within the ray's limit.
func (t *Tree) Nearest(r *Ray) bool {
	t.cast(r, root, false)
	return r.Triangle != missed
}

// HitNormal returns the unit normal of the triangle that a ray hit, on the ray's side.
func (t *Tree) HitNormal(r *Ray) geom.Vec3 {
	var a, b, c geom.Vec3
	if r.leaf&cellsBit != 0 {
		p := &t.nodes[(r.leaf&^(leafBit|cellsBit))/width].patch
		cell, half := (r.Triangle-p.first)/2, (r.Triangle-p.first)%2
		column, row := cell%(p.columns-1), cell/(p.columns-1)
		a, b = p.vertex(t.samples, column+half, row+half), p.vertex(t.samples, column+half, row+1-half)
		c = p.vertex(t.samples, column+1-half, row+half)
	} else {
		l := t.leaf(r.leaf)
		lane := r.Triangle - l.first()
		a, b = l.vertex(l.slot(0, lane)), l.vertex(l.slot(1, lane))
		c = l.vertex(l.slot(2, lane))
	}
	normal := b.Wide().Sub(a.Wide()).Cross(c.Wide().Sub(a.Wide()))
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
	} else if at := offset ^ uint32(cellsBit); uint64(at/width) < uint64(len(t.nodes)) && t.nodes[at/width].children[at%width] == leafBit|ref(offset) {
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

	// The triangle test shears space so that the ray runs along axis z.
	x, y, z                uint32
	shearX, shearY, scaleZ float32

	work Work
}

func newCaster(r *Ray) caster {
	c := caster{Ray: *r, origin: [3]float32{r.Origin.X, r.Origin.Y, r.Origin.Z}}
	c.Limit = unsigned(c.Limit)
	c.Triangle = missed
	d := [3]float32{r.Direction.X, r.Direction.Y, r.Direction.Z}
	for axis, along := range d {
		if unsigned(along) > unsigned(d[c.z]) {
			c.z = uint32(axis)
		}
		bits := math.Float32bits(along)
		c.inverse[axis] = 1 / math.Float32frombits(max(bits&^signBit, minDirectionBits)|bits&signBit)
		c.near[axis] = axis + 3*int(bits/signBit)
	}
	c.x = (c.z + 1) % 3
	c.y = (c.z + 2) % 3
	c.shearX = d[c.x] / d[c.z]
	c.shearY = d[c.y] / d[c.z]
	c.scaleZ = 1 / d[c.z]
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
		if at&cellsBit != 0 {
			c.testCells(new(t.cells(at)), at)
		} else {
			c.testLeaf(t.leaf(at), at)
		}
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
	xs := l[headerWords+c.x*n:]
	ys := l[headerWords+c.y*n:]
	zs := l[headerWords+c.z*n:]
	for i := range n {
		projected[i] = c.project(math.Float32frombits(xs[i]), math.Float32frombits(ys[i]), math.Float32frombits(zs[i]))
	}
	for lane := range l.count() {
		d := c.distance(projected[l.slot(0, lane)], projected[l.slot(1, lane)], projected[l.slot(2, lane)])
		c.offer(d, l.first()+lane, at)
	}
}

// offer takes a triangle as the ray's hit if it is the nearest so far. A distance that is negative or NaN is a miss.
func (c *caster) offer(distance float32, triangle uint32, leaf ref) {
	if distance >= 0 && (distance < c.Limit || distance == c.Limit && triangle < c.Triangle) {
		c.Limit = unsigned(distance)
		c.Triangle = triangle
		c.leaf = leaf
	}
}

// project gives a vertex, on the caster's own axes, the same result in every triangle that shares it.
func (c *caster) project(x, y, z float32) geom.Vec3 {
	z -= c.origin[c.z]
	return geom.V(x-c.origin[c.x]-float32(c.shearX*z), y-c.origin[c.y]-float32(c.shearY*z), z)
}

// distance returns how far along the ray a projected triangle is, or a negative number for a
// miss. The test is watertight (Woop, Benthin and Wald, 2013): an edge gives its two triangles
// exactly opposite values, and zero counts for both.
func (c *caster) distance(p, q, r geom.Vec3) float32 {
	u := float32(r.X*q.Y) - float32(r.Y*q.X)
	v := float32(p.X*r.Y) - float32(p.Y*r.X)
	w := float32(q.X*p.Y) - float32(q.Y*p.X)
	sum := u + v + w
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) || sum == 0 {
		return -1
	}
	return float32((float32(u*p.Z)+float32(v*q.Z)+float32(w*r.Z))*c.scaleZ) / sum
}
