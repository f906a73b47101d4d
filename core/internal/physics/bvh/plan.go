package bvh

const (
	// Below this depth runs are cut in half, which keeps any mesh within maxDepth.
	heuristicDepth = maxDepth - 24
	// A run of fewItems is never cut.
	fewItems = 4
	// leafCost is the time of a visit to a leaf, in visits to a node.
	leafCost = 1.5
)

// Plan arranges a mesh by the surface area heuristic. It returns the tree's shape, and the order
// in which that shape expects the triangles.
//
// It cuts the mesh in two again and again, and then finds the cheapest way to group those cuts into
// nodes of eight (Ylitie, Karras and Laine, 2017).
func Plan(mesh Mesh) (shape Shape, order []uint32) {
	items := make([]item, len(mesh.Corners))
	for i := range items {
		items[i] = item{extentOf(mesh.Triangle(uint32(i)).Bounds()), uint32(i)}
	}
	p := planner{runs: make([]run, 0, len(items)/2+1)}
	p.cut(items, 1)
	p.writeNode(0)
	order = make([]uint32, len(items))
	for i := range items {
		order[i] = items[i].triangle
	}
	return p.shape, order
}

type item struct {
	box      extent
	triangle uint32
}

// A run is items that lie together. If it was cut, the run after it is its first half.
type run struct {
	count, secondHalf int32
	// costs has the least cost of the run when it may take 1, 2, ... children of a node, and firsts how
	// many of those go to its first half; zero if it is best as one child.
	costs  [width]float32
	firsts [width]uint8
	// opened is firsts for the run as a node of its own, or zero if it is best as a leaf.
	opened uint8
}

type planner struct {
	runs  []run
	shape Shape
}

// cut adds the run of some items and those below it, and returns its index.
func (p *planner) cut(items []item, depth int) int32 {
	index := int32(len(p.runs))
	box := noExtent
	centers := noExtent
	for i := range items {
		box.add(&items[i].box)
		centers.addCenter(&items[i].box)
	}
	r, size := run{count: int32(len(items))}, box.area()
	p.runs = append(p.runs, r)
	r.costs[0] = float32(size * leafCost)
	if len(items) > fewItems {
		middle := len(items) / 2
		if depth <= heuristicDepth {
			middle = partition(items, &centers)
		}
		p.cut(items[:middle], depth+1)
		r.secondHalf = p.cut(items[middle:], depth+1)
		r.share(&p.runs[index+1], &p.runs[r.secondHalf])
		if cost := size + r.costs[width-1]; len(items) > width || cost < r.costs[0] {
			r.costs[0] = cost
			r.opened = r.firsts[width-1]
		}
	}
	for i := 1; i < width; i++ {
		if r.firsts[i] == 0 || r.costs[0] <= r.costs[i] {
			r.costs[i] = r.costs[0]
			r.firsts[i] = 0
		}
	}
	p.runs[index] = r
	return index
}

// share finds the best way to deal each number of children between two halves.
func (r *run) share(first, second *run) {
	for i := 1; i < width; i++ {
		for j := range i {
			if cost := first.costs[j] + second.costs[i-1-j]; j == 0 || cost < r.costs[i] {
				r.costs[i] = cost
				r.firsts[i] = uint8(j + 1)
			}
		}
	}
}

func (p *planner) writeNode(index int32) {
	var buffer [width]int32
	at := len(p.shape)
	children := p.appendChildren(buffer[:0], index, width, p.runs[index].opened)
	p.shape = append(p.shape, make([]byte, width)...)
	for i, child := range children {
		p.shape[at+i] = byte(p.runs[child].count)
		if p.runs[child].opened != 0 {
			p.shape[at+i] = shapeInner
			p.writeNode(child)
		}
	}
}

// appendChildren appends the runs that a run becomes, when it has some slots and first of them go to
// its first half.
func (p *planner) appendChildren(children []int32, index int32, slots, first uint8) []int32 {
	if first == 0 {
		return append(children, index)
	}
	second := p.runs[index].secondHalf
	children = p.appendChildren(children, index+1, first, p.runs[index+1].firsts[first-1])
	return p.appendChildren(children, second, slots-first, p.runs[second].firsts[slots-first-1])
}
