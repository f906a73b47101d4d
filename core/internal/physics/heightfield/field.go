package heightfield

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

const (
	// padM widens every bound, so that rounding cannot hide a hit that the triangle test would find. It exceeds the
	// spacing of float32 at the edge of the largest level.
	padM = 1.0 / 512

	// The smallest tiles are 2^firstShift cells across, and those of each further layer 2^layerShift times as many.
	firstShift, layerShift = 2, 2
	// maxLayers keeps tiles small enough for inward to move a point by less than a cell.
	maxLayers = 4
)

// A field is a grid that is prepared for queries. Its two axes are numbered: 0 counts columns, and 1 rows.
type field struct {
	Grid
	bounds geom.Box
	// first is the index, in the level, of its first triangle.
	first uint32
	// cellsPerM has, for each axis, how far a metre along X and a metre along Z go along it.
	cellsPerM [2][2]float64
	// cells counts them along each axis, and pad is padM in cells.
	cells  [2]int
	pad    float64
	layers []layer
}

// A layer divides the field into square tiles that are 2^shift cells across. It has a tile for the far edges too.
type layer struct {
	tiles []tile
	// stride is the distance in tiles from one to the next along each axis.
	stride [2]int
	shift  uint
}

// A tile bounds the ground in it, and for a cell round it, between two parallel planes. On a hillside that is far tighter
// than a box, so a ray at eye height clears large tiles.
type tile struct {
	// The middle plane has the height base + slope[0] × column + slope[1] × row.
	slope [2]float32
	base  float32
	// reach is how far the ground may be above or below that plane. It is very negative if there is no ground.
	reach float32
}

func newField(g Grid, first uint32) field {
	area := g.cellArea()
	f := field{Grid: g, bounds: g.Bounds(), first: first, cells: [2]int{g.Columns - 1, g.Rows - 1}, pad: padM / g.CellWidthM()}
	f.cellsPerM[0] = [2]float64{g.RowStep.Z / area, -g.RowStep.X / area}
	f.cellsPerM[1] = [2]float64{-g.ColumnStep.Z / area, g.ColumnStep.X / area}
	for shift := uint(firstShift); len(f.layers) < maxLayers && 1<<shift < max(f.cells[0], f.cells[1]); shift += layerShift {
		across := f.cells[0]>>shift + 1
		l := layer{make([]tile, across*(f.cells[1]>>shift+1)), [2]int{1, across}, shift}
		for i := range l.tiles {
			l.tiles[i] = f.fit(i%across<<shift, i/across<<shift, 1<<shift)
		}
		f.layers = append(f.layers, l)
	}
	return f
}

// onAxis returns how many cells a horizontal motion goes along an axis.
func (f *field) onAxis(axis int, x, z float64) float64 {
	return float64(f.cellsPerM[axis][0]*x) + float64(f.cellsPerM[axis][1]*z)
}

// fit returns the tile that starts at a cell.
func (f *field) fit(column, row, size int) tile {
	left, right := max(column-1, 0), min(column+size+1, f.cells[0])
	near, far := max(row-1, 0), min(row+size+1, f.cells[1])
	start := near*f.Columns + left
	t := tile{slope: [2]float32{
		f.meanSlope(start, 1, right-left, f.Columns, far-near+1),
		f.meanSlope(start, f.Columns, far-near, 1, right-left+1),
	}}
	perColumn, perRow := float64(t.slope[0]), float64(t.slope[1])
	low, high := math.MaxFloat64, -math.MaxFloat64
	for r := near; r <= far; r++ {
		plane := float64(perColumn*float64(left)) + float64(perRow*float64(r))
		for _, y := range f.Heights[r*f.Columns+left:][:right-left+1] {
			over := float64(y) - plane // NaN fails both tests
			if over < low {
				low = over
			}
			if over > high {
				high = over
			}
			plane += perColumn
		}
	}
	if low > high {
		return tile{reach: -math.MaxFloat32}
	}
	t.base = float32((low + high) / 2)
	reach := max(high-float64(t.base), float64(t.base)-low)
	t.reach = float32(reach + padM + float64(f.pad*(math.Abs(perColumn)+math.Abs(perRow))))
	return t
}

// meanSlope returns the mean rise in one cell, along several parallel lines of samples. It skips those that end in a
// hole.
func (f *field) meanSlope(start, cellStride, cells, lineStride, lines int) float32 {
	var sum float32
	counted := 0
	for line := range lines {
		at := start + line*lineStride
		if rise := f.Heights[at+cells*cellStride] - f.Heights[at]; !IsHole(rise) {
			sum += rise
			counted += cells
		}
	}
	return sum / float32(max(counted, 1))
}

// index returns the index in the level of one half of a cell.
func (f *field) index(column, row, half int) uint32 {
	return f.first + uint32(2*(row*f.cells[0]+column)+half)
}

// cellOf undoes index.
func (f *field) cellOf(triangle uint32) (column, row, half int) {
	cell, across := (triangle-f.first)/2, uint32(f.cells[0])
	return int(cell % across), int(cell / across), int((triangle - f.first) % 2)
}
