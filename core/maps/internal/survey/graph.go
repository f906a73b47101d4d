package survey

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
)

// A cell is a square metre, counted from the centre of the survey.
type cell struct{ i, j int32 }

const widthCells = 2*reachCells + 1

func (c cell) plus(d cell) cell { return cell{c.i + d.i, c.j + d.j} }
func (c cell) surveyed() bool   { return max(c.i, -c.i, c.j, -c.j) <= reachCells }
func (c cell) index() int32     { return (c.i+reachCells)*widthCells + c.j + reachCells }

// cellsOutward yields the cells of a square, ring by ring from its centre.
func cellsOutward(reach int32) func(yield func(cell) bool) {
	return func(yield func(cell) bool) {
		if !yield(cell{}) {
			return
		}
		for ring := int32(1); ring <= reach; ring++ {
			for k := -ring; k < ring; k++ {
				if !yield(cell{ring, k}) || !yield(cell{-k, ring}) || !yield(cell{-ring, -k}) || !yield(cell{k, -ring}) {
					return
				}
			}
		}
	}
}

// none is a node index that means no node.
const none = -1

// A node is where a body stood on one floor of a cell.
type node struct {
	cell
	feet geom.Vec3
	// next is another floor of the same cell, and parent leads to the root of the node's region.
	next, parent int32
}

// A graph holds nodes, and groups the connected ones into regions with a union-find.
type graph struct {
	origin geom.Vec3
	// floorM is the least height between two floors.
	floorM float32
	first  []int32 // the first node of each cell
	nodes  []node
}

func newGraph(origin geom.Vec3, floorM float32) graph {
	g := graph{origin: origin, floorM: floorM, first: make([]int32, widthCells*widthCells)}
	for i := range g.first {
		g.first[i] = none
	}
	return g
}

func (g *graph) middleOf(c cell) geom.Vec3 {
	return g.origin.Add(geom.V(float32(c.i), 0, float32(c.j)))
}

func (g *graph) cellOf(p geom.Vec3) cell {
	return cell{geom.Round(p.X - g.origin.X), geom.Round(p.Z - g.origin.Z)}
}

// find returns the node of a cell whose floor is at about the height y.
func (g *graph) find(c cell, y float32) int32 {
	if !c.surveyed() {
		return none
	}
	n := g.first[c.index()]
	for n != none && math32.Abs(g.nodes[n].feet.Y-y) >= g.floorM {
		n = g.nodes[n].next
	}
	return n
}

// add makes a node that is a region by itself.
func (g *graph) add(c cell, feet geom.Vec3) int32 {
	n := int32(len(g.nodes))
	g.nodes = append(g.nodes, node{cell: c, feet: feet, next: g.first[c.index()], parent: n})
	g.first[c.index()] = n
	return n
}

// root returns the first node of n's region.
func (g *graph) root(n int32) int32 {
	for g.nodes[n].parent != n {
		g.nodes[n].parent = g.nodes[g.nodes[n].parent].parent
		n = g.nodes[n].parent
	}
	return n
}

func (g *graph) join(a, b int32) {
	a, b = g.root(a), g.root(b)
	g.nodes[max(a, b)].parent = min(a, b)
}

func (g *graph) joined(n, other int32) bool { return other != none && g.root(n) == g.root(other) }

func (g *graph) neighbours(n int32) (count int) {
	for side := range cellsOutward(1) {
		if side != (cell{}) && g.joined(n, g.find(g.nodes[n].plus(side), g.nodes[n].feet.Y)) {
			count++
		}
	}
	return count
}

// regions returns the nodes of each region.
func (g *graph) regions() (regions [][]int32) {
	regionOf := make([]int, len(g.nodes))
	for n := range int32(len(g.nodes)) {
		root := g.root(n)
		if root == n {
			regionOf[n] = len(regions)
			regions = append(regions, nil)
		}
		regions[regionOf[root]] = append(regions[regionOf[root]], n)
	}
	return regions
}
