package bvh

import "github.com/salient-net/salient/core/geom"

const (
	// Below this depth subtrees are split at the median, which keeps any mesh within maxDepth.
	heuristicDepth = maxDepth - 24
	// A subtree of at most fewItems is never split.
	fewItems = 4
	// leafCost is the cost of visiting a leaf, relative to visiting a node.
	leafCost = 1.5
)

// Plan arranges a mesh by the surface area heuristic. It returns the tree's shape, and the order in which that shape
// expects the triangles and the patches.
//
// It builds a binary tree, and then finds the cheapest way to collapse that into nodes of eight (Ylitie, Karras and
// Laine, 2017).
func Plan(mesh Mesh) (shape Shape, order, patches []uint32) {
	items := make([]item, len(mesh.Corners))
	for i := range items {
		items[i] = item{gridBoxOf(mesh.Triangle(uint32(i)).Bounds()), uint32(i)}
	}
	g := newGround(&mesh)
	for number := range uint32(g.patches) {
		if box := g.patchBounds(number); box != geom.EmptyBox() {
			items = append(items, item{gridBoxOf(box), patchBit | number})
		}
	}
	p := planner{subtrees: make([]subtree, 0, len(mesh.Corners)/2+2*g.patches+1)}
	p.split(items, 1)
	p.writeNode(0)
	order = make([]uint32, 0, len(mesh.Corners))
	for i := range items {
		if index := items[i].index; index&patchBit != 0 {
			patches = append(patches, index&^patchBit)
		} else {
			order = append(order, index)
		}
	}
	return p.shape, order, patches
}

// An item is a triangle of the mesh or, if its index has patchBit, a patch.
type item struct {
	box   gridBox
	index uint32
}

const patchBit = 1 << 31

// weight is how many triangles an item has.
func (it *item) weight() int { return 1 + int(it.index/patchBit)*(patchTriangles-1) }

// A subtree is a node of the binary tree. If it was split, its first half follows it in planner.subtrees.
type subtree struct {
	count, secondHalf int32
	// costs has the least cost of the subtree when it may fill 1, 2, ... child slots of a wide node. firstHalfSlots has
	// how many of those go to its first half, or zero if it is best as one child.
	costs          [width]float32
	firstHalfSlots [width]uint8
	// nodeSplit is firstHalfSlots for the subtree as a wide node of its own, or zero if it is best as a leaf.
	nodeSplit uint8
	// A subtree with a patch is split until the patch is alone.
	hasPatch bool
}

type planner struct {
	subtrees []subtree
	shape    Shape
}

// split adds the subtree of some items, and returns its index.
func (p *planner) split(items []item, depth int) int32 {
	index := int32(len(p.subtrees))
	box := emptyGridBox
	centers := emptyGridBox
	var indexBits uint32
	for i := range items {
		box.add(&items[i].box)
		centers.addCenter(&items[i].box)
		indexBits |= items[i].index
	}
	r, size := subtree{count: int32(len(items)), hasPatch: indexBits&patchBit != 0}, box.area()
	p.subtrees = append(p.subtrees, r)
	r.costs[0] = float32(size * leafCost)
	if len(items) > fewItems || r.hasPatch && len(items) > 1 {
		middle := len(items) / 2
		if depth <= heuristicDepth {
			middle = partition(items, &centers)
		}
		p.split(items[:middle], depth+1)
		r.secondHalf = p.split(items[middle:], depth+1)
		r.distribute(&p.subtrees[index+1], &p.subtrees[r.secondHalf])
		if cost := size + r.costs[width-1]; len(items) > width || r.hasPatch || cost < r.costs[0] {
			r.costs[0] = cost
			r.nodeSplit = r.firstHalfSlots[width-1]
		}
	}
	for i := 1; i < width; i++ {
		if r.firstHalfSlots[i] == 0 || r.costs[0] <= r.costs[i] {
			r.costs[i] = r.costs[0]
			r.firstHalfSlots[i] = 0
		}
	}
	p.subtrees[index] = r
	return index
}

// distribute finds the best way to divide each number of child slots between two halves.
func (r *subtree) distribute(first, second *subtree) {
	for i := 1; i < width; i++ {
		for j := range i {
			if cost := first.costs[j] + second.costs[i-1-j]; j == 0 || cost < r.costs[i] {
				r.costs[i] = cost
				r.firstHalfSlots[i] = uint8(j + 1)
			}
		}
	}
}

func (p *planner) writeNode(index int32) {
	var buffer [width]int32
	at := len(p.shape)
	children := p.appendChildren(buffer[:0], index, width, p.subtrees[index].nodeSplit)
	p.shape = append(p.shape, make([]byte, width)...)
	for i, child := range children {
		p.shape[at+i] = byte(p.subtrees[child].count)
		if p.subtrees[child].nodeSplit != 0 {
			p.shape[at+i] = shapeInner
			p.writeNode(child)
		} else if p.subtrees[child].hasPatch {
			p.shape[at+i] = shapePatch
		}
	}
}

// appendChildren appends the children that a subtree collapses into, given its number of slots and how many go to its
// first half.
func (p *planner) appendChildren(children []int32, index int32, slots, first uint8) []int32 {
	if first == 0 {
		return append(children, index)
	}
	second := p.subtrees[index].secondHalf
	children = p.appendChildren(children, index+1, first, p.subtrees[index+1].firstHalfSlots[first-1])
	return p.appendChildren(children, second, slots-first, p.subtrees[second].firstHalfSlots[slots-first-1])
}
