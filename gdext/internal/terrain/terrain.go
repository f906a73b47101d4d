// Package terrain cuts a level's height fields into tiles to draw, with levels of detail. Each field is a quadtree: a
// tile has the same number of cells at every level, and covers four tiles of the level below. It knows nothing of Godot.
package terrain

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// tileCells is the width of a tile. Wider ones take fewer draw calls, and more triangles for the same error.
	tileCells = 32
	// maxErrorRadians is how far the drawn ground may seem to be from the real one. It is about two pixels.
	maxErrorRadians = 0.002
	// A tile is always split within minSplitWidths of its own widths from the viewer, so that its colours are sharp. It is
	// never split beyond maxSplitWidths, which bounds the number of tiles however rough the ground is.
	minSplitWidths, maxSplitWidths = 0.5, 4
	// In a field of up to maxExactSamples, the edges of holes are exact at any distance, as other triangles may meet them.
	maxExactSamples = 1025 * 1025
)

// A Tile names a square of one field at one level of detail. Level 0 has every sample.
type Tile int64

func tileAt(field, lod, column, row int) Tile {
	return Tile(field)<<40 | Tile(lod)<<32 | Tile(column)<<16 | Tile(row)
}

func (t Tile) split() (field, lod, column, row int) {
	return int(t >> 40), int(uint8(t >> 32)), int(uint16(t >> 16)), int(uint16(t))
}

// A Terrain is the tiles of a level. It may be read from several goroutines.
type Terrain struct {
	surfaces []level.Surface
	fields   []quadtree
}

type quadtree struct {
	*level.HeightField
	// lods has the nodes of each level, row by row. The last has one.
	lods [][]node
}

type node struct {
	// bounds is empty for a tile that is all hole.
	bounds geom.Box
	// errorM is the most that the tile differs in height from the field.
	errorM  float32
	hasHole bool
}

// New reads every height once or twice, so call it in the background.
func New(fields []level.HeightField, surfaces []level.Surface) *Terrain {
	t := &Terrain{surfaces: surfaces}
	for i := range fields {
		q := quadtree{HeightField: &fields[i]}
		for lod := 0; lod == 0 || len(q.lods[lod-1]) > 1; lod++ {
			columns, rows := q.tiles(lod)
			nodes := make([]node, 0, columns*rows)
			for row := range rows {
				for column := range columns {
					nodes = append(nodes, q.measure(lod, column, row))
				}
			}
			q.lods = append(q.lods, nodes)
		}
		t.fields = append(t.fields, q)
	}
	return t
}

// tiles returns how many tiles a level has each way.
func (q *quadtree) tiles(lod int) (columns, rows int) {
	width := tileCells << lod
	return (q.Columns - 2 + width) / width, (q.Rows - 2 + width) / width
}

// node returns nil for a tile that is outside the field.
func (q *quadtree) node(lod, column, row int) *node {
	columns, rows := q.tiles(lod)
	if lod >= len(q.lods) || column >= columns || row >= rows {
		return nil
	}
	return &q.lods[lod][row*columns+column]
}

// span returns the first and the last sample of a tile, one way.
func span(lod, tile, samples int) (first, last int) {
	first = tile * tileCells << lod
	return first, min(first+tileCells<<lod, samples-1)
}

func (q *quadtree) height(column, row int) float32 {
	return q.Heights[min(row, q.Rows-1)*q.Columns+min(column, q.Columns-1)]
}

func isHole(heightM float32) bool { return math.IsNaN(float64(heightM)) }

func (q *quadtree) cellM() float32 { return float32(max(q.ColumnStep.Length(), q.RowStep.Length())) }

// measure needs the level below.
func (q *quadtree) measure(lod, column, row int) node {
	if lod == 0 {
		return q.measureFinest(column, row)
	}
	n := node{bounds: geom.EmptyBox()}
	for i := range 4 {
		if child := q.node(lod-1, 2*column+i%2, 2*row+i/2); child != nil {
			n.bounds = n.bounds.Union(child.bounds)
			n.errorM = max(n.errorM, child.errorM)
			n.hasHole = n.hasHole || child.hasHole
		}
	}
	n.errorM += q.droppedM(lod, column, row)
	return n
}

func (q *quadtree) measureFinest(column, row int) (n node) {
	left, right := span(0, column, q.Columns)
	top, bottom := span(0, row, q.Rows)
	bounds := geom.EmptyBox()
	for r := top; r <= bottom; r++ {
		for _, heightM := range q.Heights[r*q.Columns+left : r*q.Columns+right+1] {
			n.hasHole = n.hasHole || isHole(heightM)
			if heightM < bounds.Min.Y {
				bounds.Min.Y = heightM
			}
			if heightM > bounds.Max.Y {
				bounds.Max.Y = heightM
			}
		}
	}
	n.bounds = bounds
	if bounds.Min.Y > bounds.Max.Y {
		return n
	}
	for _, corner := range [...]geom.Vec3{q.Vertex(left, top), q.Vertex(right, top), q.Vertex(left, bottom), q.Vertex(right, bottom)} {
		corner.Y = bounds.Min.Y
		n.bounds = n.bounds.With(corner)
	}
	return n
}

// droppedM returns how far the samples that a tile leaves out, of those in the level below, are from its triangles.
// The edge of a hole counts as the width of a cell.
func (q *quadtree) droppedM(lod, column, row int) (errorM float32) {
	left, right := span(lod, column, q.Columns)
	top, bottom := span(lod, row, q.Rows)
	half := 1 << (lod - 1)
	for r := top; r <= bottom; r += half {
		for c := left; c <= right; c += half {
			// The sample is in the middle of an edge or of the diagonal, or is itself a corner.
			across, down := c&half, r&half
			drawnM := (q.height(c+across, r-down) + q.height(c-across, r+down)) / 2
			switch realM := q.height(c, r); {
			case isHole(realM) != isHole(drawnM):
				errorM = max(errorM, q.cellM()*float32(2*half))
			case !isHole(realM):
				errorM = max(errorM, realM-drawnM, drawnM-realM)
			}
		}
	}
	return errorM
}

// Select returns tiles that cover each field once, in more detail near a viewer.
func (t *Terrain) Select(viewer geom.Vec3) []Tile {
	return t.descend(viewer, func(q *quadtree, lod int, n *node, distanceM float32) (split, keep bool) {
		if n.hasHole && len(q.Heights) <= maxExactSamples {
			return true, true
		}
		widthM := q.cellM() * float32(int(tileCells)<<lod)
		return distanceM < minSplitWidths*widthM || distanceM < maxSplitWidths*widthM && n.errorM > maxErrorRadians*distanceM, true
	})
}

// SelectExact returns the tiles of level 0 that are within a range of a viewer.
func (t *Terrain) SelectExact(viewer geom.Vec3, rangeM float32) []Tile {
	return t.descend(viewer, func(q *quadtree, _ int, _ *node, distanceM float32) (split, keep bool) {
		const maxCells = 8 * tileCells // bounds the count on a very fine grid
		near := distanceM < min(rangeM, maxCells*q.cellM())
		return near, near
	})
}

func (t *Terrain) descend(viewer geom.Vec3, decide func(q *quadtree, lod int, n *node, distanceM float32) (split, keep bool)) (tiles []Tile) {
	var visit func(field, lod, column, row int)
	visit = func(field, lod, column, row int) {
		q := &t.fields[field]
		n := q.node(lod, column, row)
		if n == nil || n.bounds.Min.Y > n.bounds.Max.Y {
			return
		}
		switch split, keep := decide(q, lod, n, n.bounds.Nearest(viewer).Sub(viewer).Length()); {
		case split && lod > 0:
			for i := range 4 {
				visit(field, lod-1, 2*column+i%2, 2*row+i/2)
			}
		case keep:
			tiles = append(tiles, tileAt(field, lod, column, row))
		}
	}
	for field := range t.fields {
		visit(field, len(t.fields[field].lods)-1, 0, 0)
	}
	return tiles
}
