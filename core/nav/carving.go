package nav

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

// Obstacles do not change the mesh. When a navigator first meets a polygon that one stands on, it cuts the rest of that
// polygon into pieces, which take its place. A piece's id follows those of the polygons.

// maxStalePieces is how many pieces may be kept for searches that began before the obstacles last changed.
const maxStalePieces = 1 << 16

// What a cell of a polygon that is being cut is.
const (
	freeCell = iota
	hazardCell
	// takenCell is blocked, or part of a piece already.
	takenCell
)

// carving is a navigator's obstacles and pieces.
type carving struct {
	obstacles []obstacle
	// firstIn has, for each tile, one more than the index of its first entry of listed, or zero.
	firstIn []int32
	listed  []listedObstacle
	pieces  []piece
	// cuts has an entry for each polygon of a tile with obstacles that has been met. cutOf finds it.
	cuts  []pieceRange
	cutOf indexTable
	// resets counts how often the ids of pieces have lost their meaning.
	resets int
	cells  []uint8
}

type listedObstacle struct{ obstacle, tile, next int32 }

// A pieceRange is the ids that stand for a polygon.
type pieceRange struct{ first, end int32 }

type piece struct {
	// Polygon has no heights of its own.
	graph.Polygon
	parent   int32
	siblings pieceRange
}

func (n *Navigator) clearObstacles() {
	for _, entry := range n.listed {
		n.firstIn[entry.tile] = 0
	}
	n.obstacles = n.obstacles[:0]
	n.listed = n.listed[:0]
	n.cuts = n.cuts[:0]
	n.cutOf.clear()
	isRunning := func(s search) bool { return s.owner != nil }
	if len(n.pieces) > maxStalePieces || !slices.ContainsFunc(n.searches[:], isRunning) {
		n.pieces = n.pieces[:0]
		n.resets++
	}
}

func (n *Navigator) addObstacle(o obstacle) {
	if n.firstIn == nil {
		n.firstIn = make([]int32, n.graph.Tiles[0]*n.graph.Tiles[1])
	}
	first, last := n.graph.Cover(o.bounds().Grown(n.marginM(&o)), graph.TileCells)
	for z := first[1]; z <= last[1]; z++ {
		for x := first[0]; x <= last[0]; x++ {
			tile := int32(z*n.graph.Tiles[0] + x)
			n.listed = append(n.listed, listedObstacle{int32(len(n.obstacles)), tile, n.firstIn[tile]})
			n.firstIn[tile] = int32(len(n.listed))
		}
	}
	n.obstacles = append(n.obstacles, o)
}

// marginM is how far from an obstacle the middle of a cell must be. A body slides past one that it only brushes, so
// a doorway stays open beside its door. A hazard must not even be touched.
func (n *Navigator) marginM(o *obstacle) float32 {
	if o.isHazard {
		return n.graph.Profile.RadiusM + graph.CellM
	}
	return float32(n.graph.Profile.RadiusM * 0.8)
}

func (n *Navigator) isPiece(id int32) bool { return int(id) >= len(n.graph.Polygons) }

func (n *Navigator) piece(id int32) *piece { return &n.pieces[int(id)-len(n.graph.Polygons)] }

// polygon returns the outline and the area of a polygon or a piece.
func (n *Navigator) polygon(id int32) graph.Polygon {
	if n.isPiece(id) {
		return n.piece(id).Polygon
	}
	return n.graph.Polygons[id]
}

// parentOf returns the polygon that a piece was cut from, or a polygon itself.
func (n *Navigator) parentOf(id int32) int32 {
	if n.isPiece(id) {
		return n.piece(id).parent
	}
	return id
}

// floorOf returns the polygon that has the heights of a polygon or a piece.
func (n *Navigator) floorOf(id int32) *graph.Polygon { return &n.graph.Polygons[n.parentOf(id)] }

// piecesOf returns the ids that stand for a polygon now: its own, or those of its pieces.
func (n *Navigator) piecesOf(polygon int32) (first, end int32) {
	if len(n.listed) == 0 || n.firstIn[n.graph.TileOf(&n.graph.Polygons[polygon])] == 0 {
		return polygon, polygon + 1
	}
	index, isNew := n.cutOf.add(polygon)
	if isNew {
		n.cuts = append(n.cuts, n.cut(polygon))
	}
	return n.cuts[index].first, n.cuts[index].end
}

// pieceAt returns what stands for a polygon at a point of it, or none where it is blocked.
func (n *Navigator) pieceAt(polygon int32, at geom.Vec3) int32 {
	first, end := n.piecesOf(polygon)
	for id := first; id < end; id++ {
		if p := n.polygon(id); n.graph.Outline(&p).Nearest(at).Sub(at).Flat().Within(0.002) {
			return id
		}
	}
	return none
}

// cut makes the pieces of a polygon, unless no obstacle stands on it.
func (n *Navigator) cut(polygon int32) pieceRange {
	p := &n.graph.Polygons[polygon]
	n.cells = n.cells[:0]
	for entry := n.firstIn[n.graph.TileOf(p)]; entry != 0; entry = n.listed[entry-1].next {
		n.mark(p, &n.obstacles[n.listed[entry-1].obstacle])
	}
	if len(n.cells) == 0 {
		return pieceRange{polygon, polygon + 1}
	}
	width := int(p.Max[0] - p.Min[0])
	first := len(n.pieces)
	for at, kind := range n.cells {
		if kind == takenCell {
			continue
		}
		size := n.takeRectangle(at, width)
		part := piece{parent: polygon}
		part.Area = p.Area
		if kind == hazardCell {
			part.Area |= graph.Avoid
		}
		part.Min = [2]uint16{p.Min[0] + uint16(at%width), p.Min[1] + uint16(at/width)}
		part.Max = [2]uint16{part.Min[0] + uint16(size[0]), part.Min[1] + uint16(size[1])}
		n.pieces = append(n.pieces, part)
	}
	ids := pieceRange{int32(len(n.graph.Polygons) + first), int32(len(n.graph.Polygons) + len(n.pieces))}
	for i := first; i < len(n.pieces); i++ {
		n.pieces[i].siblings = ids
	}
	return ids
}

// mark sets the cells of a polygon that an obstacle covers. cells stays empty until there is one.
func (n *Navigator) mark(p *graph.Polygon, o *obstacle) {
	marginM, outline := n.marginM(o), n.graph.Outline(p)
	reach := o.bounds().Grown(marginM)
	reach.Min.Y, reach.Max.Y = 0, 0
	if !reach.Overlaps(outline) {
		return
	}
	floorY := n.mesh.ground(p, inset(outline, graph.CellM/2).Nearest(o.center)).Y
	kind, lowY := uint8(takenCell), floorY+n.graph.Profile.StepM
	if o.isHazard {
		kind, lowY = hazardCell, floorY-standingGapM
	}
	if !o.spans(lowY, floorY+n.graph.Profile.StandM) {
		return
	}
	first, last := n.graph.Cover(reach, 1)
	for z := max(first[1], int(p.Min[1])); z <= min(last[1], int(p.Max[1])-1); z++ {
		for x := max(first[0], int(p.Min[0])); x <= min(last[0], int(p.Max[0])-1); x++ {
			if o.distanceM(n.graph.ToWorld(float32(x)+0.5, float32(z)+0.5)) >= marginM {
				continue
			}
			if len(n.cells) == 0 {
				n.cells = slices.Grow(n.cells, p.Cells())[:p.Cells()]
				clear(n.cells)
			}
			cell := &n.cells[(z-int(p.Min[1]))*int(p.Max[0]-p.Min[0])+x-int(p.Min[0])]
			*cell = max(*cell, kind)
		}
	}
}

// takeRectangle takes the cells like one that are to its right, and as many rows like that as follow.
func (n *Navigator) takeRectangle(at, width int) (size [2]int) {
	kind := n.cells[at]
	for at%width+size[0] < width && n.cells[at+size[0]] == kind {
		size[0]++
	}
	differs := func(cell uint8) bool { return cell != kind }
	for ; at < len(n.cells) && !slices.ContainsFunc(n.cells[at:at+size[0]], differs); at += width {
		for x := range size[0] {
			n.cells[at+x] = takenCell
		}
		size[1]++
	}
	return size
}

// appendPortals appends the ways out of a polygon or a piece.
func (n *Navigator) appendPortals(portals []graph.Portal, id int32) []graph.Portal {
	if len(n.listed) == 0 && !n.isPiece(id) {
		return append(portals, n.graph.Portals(id)...)
	}
	own, parent := n.polygon(id), n.parentOf(id)
	addShared := func(through graph.Portal, ids pieceRange) {
		for other := ids.first; other < ids.end; other++ {
			p := n.polygon(other)
			from, until := own.Shared(through.Side, &p)
			from, until = max(from, through.From), min(until, through.Until)
			if from < until {
				portals = append(portals, graph.Portal{To: other, From: from, Until: until, Side: through.Side})
			}
		}
	}
	for side := graph.Side(0); side < graph.Sides && id != parent; side++ {
		addShared(graph.Portal{Until: 1<<16 - 1, Side: side}, n.piece(id).siblings)
	}
	for _, portal := range n.graph.Portals(parent) {
		first, end := n.piecesOf(portal.To)
		if id == parent && first == portal.To {
			portals = append(portals, portal)
		} else {
			addShared(portal, pieceRange{first, end})
		}
	}
	return portals
}
