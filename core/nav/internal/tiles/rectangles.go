package tiles

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

// How far a node may be from its polygon's plane. graph.Polygon.SlackM adds what the ground varies within a node.
const fitM, openFitM = 0.35, 2

// A patch is a rectangle of Baker.members.
type patch struct{ min, max [2]int }

// outline merges the tile's nodes into polygons, and finds the portals between them.
func (b *Baker) outline() (tile Tile) {
	b.queue = b.queue[:0]
	for id := range b.nodes {
		if n := &b.nodes[id]; n.standing && !n.inApron() {
			b.queue = append(b.queue, int32(id))
		}
	}
	slices.SortFunc(b.queue, func(i, j int32) int {
		first, second := &b.nodes[i], &b.nodes[j]
		return cmp.Or(int(first.at[1]-second.at[1]), int(first.at[0]-second.at[0]), int(i-j))
	})
	for _, id := range b.queue {
		if b.nodes[id].polygon == none {
			b.addPolygons(&tile, patch{max: b.grow(id)})
		}
	}
	for _, id := range b.queue {
		b.addPortals(&tile, &b.nodes[id])
	}
	tile.joins = slices.Clone(mergeRuns(tile.joins))
	return tile
}

// grow fills members with the largest rectangle that it finds from a node, as square as it can be, and returns its
// size.
func (b *Baker) grow(seed int32) (size [2]int) {
	b.members[0][0] = seed
	size = [2]int{1, 1}
	for growing := [2]bool{true, true}; growing[0] || growing[1]; {
		for axis := range 2 {
			growing[axis] = growing[axis] && b.addRow(size, axis)
			if growing[axis] {
				size[axis]++
			}
		}
	}
	return size
}

// member returns an entry of members, by its place along an axis and across it.
func (b *Baker) member(axis, along, across int) *int32 {
	if axis == 0 {
		return &b.members[across][along]
	}
	return &b.members[along][across]
}

// addRow extends the rectangle along an axis, if the next nodes are free, alike and linked to each other.
func (b *Baker) addRow(size [2]int, axis int) bool {
	area := b.nodes[b.members[0][0]].area
	previous := int32(none)
	for across := range size[1-axis] {
		id := b.nodes[*b.member(axis, size[axis]-1, across)].links[axis]
		if id == none || previous != none && b.nodes[previous].links[1-axis] != id {
			return false
		}
		if n := &b.nodes[id]; n.polygon != none || n.inApron() || (n.area^area)&^graph.Open != 0 {
			return false
		}
		*b.member(axis, size[axis], across) = id
		previous = id
	}
	return true
}

// addPolygons adds a patch as one polygon, or as its halves if it is too far from a plane.
func (b *Baker) addPolygons(tile *Tile, p patch) {
	polygon, fits := b.fitPlane(p)
	if !fits {
		axis := 0
		if p.max[1]-p.min[1] > p.max[0]-p.min[0] {
			axis = 1
		}
		first, second := p, p
		first.max[axis] = (p.min[axis] + p.max[axis]) / 2
		second.min[axis] = first.max[axis]
		b.addPolygons(tile, first)
		b.addPolygons(tile, second)
		return
	}
	for z := p.min[1]; z < p.max[1]; z++ {
		for _, id := range b.members[z][p.min[0]:p.max[0]] {
			b.nodes[id].polygon = int32(len(tile.polygons))
		}
	}
	tile.polygons = append(tile.polygons, polygon)
}

// fitPlane returns a patch's polygon, with the plane of least squares, and whether every node is near that.
func (b *Baker) fitPlane(p patch) (polygon graph.Polygon, fits bool) {
	first := &b.nodes[b.members[p.min[1]][p.min[0]]]
	polygon.Area = first.area
	var sum float64
	var moments [2]float64
	for z := p.min[1]; z < p.max[1]; z++ {
		for x := p.min[0]; x < p.max[0]; x++ {
			n := &b.nodes[b.members[z][x]]
			polygon.Area &= n.area
			y := float64(n.feet.Y)
			sum += y
			moments[0] += float64(y * float64(2*x+1-p.min[0]-p.max[0]))
			moments[1] += float64(y * float64(2*z+1-p.min[1]-p.max[1]))
		}
	}
	toleranceM, step := float32(fitM), int32(1)
	if polygon.Area&graph.Open != 0 {
		toleranceM, step = openFitM, graph.OpenHeightUnits
	}
	units := func(metres float64) int32 {
		return step * geom.Round(float32(metres/graph.HeightUnitM/float64(step)))
	}
	count := (p.max[0] - p.min[0]) * (p.max[1] - p.min[1])
	polygon.Y = units(sum / float64(count))
	for axis := range 2 {
		size := p.max[axis] - p.min[axis]
		polygon.Min[axis] = uint16(b.cornerCell[axis] + int(first.at[axis]))
		polygon.Max[axis] = polygon.Min[axis] + uint16(size*first.cells())
		if size > 1 {
			polygon.Rise[axis] = int16(units(float64(moments[axis]*float64(6*size)) / float64(count*(size*size-1))))
		}
	}
	halfCells := float32(float32(first.cells()) / 2)
	for z := p.min[1]; z < p.max[1] && count > 1; z++ {
		for _, id := range b.members[z][p.min[0]:p.max[0]] {
			n := &b.nodes[id]
			y := polygon.HeightAt(float32(b.cornerCell[0]+int(n.at[0]))+halfCells, float32(b.cornerCell[1]+int(n.at[1]))+halfCells)
			if abs(y-n.feet.Y) > toleranceM {
				return polygon, false
			}
		}
	}
	return polygon, true
}

// addPortals adds the stretches over which a node leads to another polygon, or over the tile's border.
func (b *Baker) addPortals(tile *Tile, n *node) {
	for side := range graph.Side(2) {
		along := 1 - side.Axis()
		from := uint16(b.cornerCell[along] + int(n.at[along]))
		until := from + uint16(n.cells())
		if n.at[side.Axis()] == apronCells {
			tile.entrances = append(tile.entrances, doorway{n.polygon, n.floorY, from, until, side})
		}
		add := func(other *node, from, until uint16) {
			switch {
			case other.inApron():
				tile.exits = append(tile.exits, doorway{n.polygon, other.floorY, from, until, side})
			case other.polygon != n.polygon:
				portal := graph.Portal{To: other.polygon, From: from, Until: until, Side: side}
				tile.joins = append(tile.joins, graph.Join{Polygon: n.polygon, Portal: portal})
			}
		}
		if other := n.links[side]; other != none {
			add(&b.nodes[other], from, until)
			continue
		}
		// Only the cells know of their links to a block.
		cell, _ := beside(n.at, side, n.cells())
		for i := uint16(0); i < graph.BlockCells && n.isBlock() && b.blockAt(cell).hasCells; i++ {
			for id := b.firstCell[cellIndex(cell)]; id != none; id = b.nodes[id].next {
				if back := b.nodes[id].links[side.Opposite()]; back != none && &b.nodes[back] == n {
					add(&b.nodes[id], from+i, from+i+1)
				}
			}
			cell[along]++
			if cell[along] == cellsAcross {
				break
			}
		}
	}
}
