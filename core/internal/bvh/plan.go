package bvh

import "github.com/salient-net/salient/core/geom"

const (
	// leafSize trades triangle tests against memory: halving it doubles the nodes.
	leafSize = 4
	bins     = 16
	// Below this depth runs are cut in half, which keeps any mesh within maxDepth.
	heuristicDepth = maxDepth - 9
)

// Plan arranges a mesh by the surface area heuristic. It returns the tree's shape, and the order
// in which that shape expects the triangles.
func Plan(mesh Mesh) (shape Shape, order []uint32) {
	items := make([]item, len(mesh.Corners))
	for i := range items {
		items[i] = item{mesh.Triangle(uint32(i)).Bounds(), uint32(i)}
	}
	shape = planNode(nil, newRun(items), 1)
	order = make([]uint32, len(items))
	for i := range items {
		order[i] = items[i].triangle
	}
	return shape, order
}

type item struct {
	box      geom.Box
	triangle uint32
}

// A run is the items that will be under one child.
type run struct {
	items        []item
	box, centers geom.Box
}

func newRun(items []item) run {
	r := run{items, geom.EmptyBox(), geom.EmptyBox()}
	for i := range items {
		r.box = r.box.Union(items[i].box)
		r.centers = r.centers.With(items[i].box.Center())
	}
	return r
}

func planNode(shape Shape, all run, depth int) Shape {
	runs := append(make([]run, 0, width), all)
	for len(runs) < width {
		i := nextToSplit(runs, depth)
		if i < 0 {
			break
		}
		items := runs[i].items
		middle := len(items) / 2
		if depth <= heuristicDepth {
			middle = partition(runs[i])
		}
		runs = runs[:len(runs)+1]
		copy(runs[i+2:], runs[i+1:])
		runs[i], runs[i+1] = newRun(items[:middle]), newRun(items[middle:])
	}
	at := len(shape)
	shape = append(shape, make([]byte, width)...)
	for i, r := range runs {
		if len(r.items) <= leafSize {
			shape[at+i] = byte(len(r.items))
			continue
		}
		shape[at+i] = shapeInner
		shape = planNode(shape, r, depth+1)
	}
	return shape
}

// nextToSplit picks the run that costs a query the most, or -1 when all are leaves.
func nextToSplit(runs []run, depth int) int {
	best, most := -1, float32(-1)
	for i, r := range runs {
		cost := float32(len(r.items))
		if depth <= heuristicDepth {
			cost = area(r.box)
		}
		if len(r.items) > leafSize && cost > most {
			best, most = i, cost
		}
	}
	return best
}

func area(b geom.Box) float32 {
	d := b.Max.Sub(b.Min)
	return d.Dot(geom.V(d.Y, d.Z, d.X))
}

// An axisBins sorts centres into equal slices of one axis.
type axisBins struct {
	axis       int
	low, scale float32
}

func (a axisBins) of(it *item) int {
	center := float32((it.box.Min.Axis(a.axis) + it.box.Max.Axis(a.axis)) * 0.5)
	return min(int(float32((center-a.low)*a.scale)), bins-1)
}

// partition reorders a run so that its cheapest split lies at the returned index.
func partition(r run) int {
	var best axisBins
	bestBin, bestCost := 0, float32(0)
	for axis := range 3 {
		low := r.centers.Min.Axis(axis)
		extent := r.centers.Max.Axis(axis) - low
		if extent < 1e-6 {
			continue
		}
		a := axisBins{axis, low, bins / extent}
		if bin, cost := cheapestSplit(r.items, a); bin > 0 && (bestBin == 0 || cost < bestCost) {
			best, bestBin, bestCost = a, bin, cost
		}
	}
	if bestBin == 0 {
		return len(r.items) / 2
	}
	middle := 0
	for i := range r.items {
		if best.of(&r.items[i]) < bestBin {
			r.items[i], r.items[middle] = r.items[middle], r.items[i]
			middle++
		}
	}
	return middle
}

// cheapestSplit returns the first bin of the upper side, or 0 if the items cannot be told apart.
func cheapestSplit(items []item, a axisBins) (bin int, cost float32) {
	var boxes [bins]geom.Box
	var counts [bins]int
	for i := range boxes {
		boxes[i] = geom.EmptyBox()
	}
	for i := range items {
		b := a.of(&items[i])
		boxes[b] = boxes[b].Union(items[i].box)
		counts[b]++
	}
	// Counting whole leaves favours splits that leave them full.
	price := func(box geom.Box, n int) float32 { return float32(area(box) * float32((n+leafSize-1)/leafSize)) }
	var upper [bins]float32
	box, n := geom.EmptyBox(), 0
	for i := bins - 1; i > 0; i-- {
		box, n = box.Union(boxes[i]), n+counts[i]
		upper[i] = price(box, n)
	}
	box, n = geom.EmptyBox(), 0
	for i := 1; i < bins; i++ {
		box, n = box.Union(boxes[i-1]), n+counts[i-1]
		if c := price(box, n) + upper[i]; n > 0 && n < len(items) && (bin == 0 || c < cost) {
			bin, cost = i, c
		}
	}
	return bin, cost
}
