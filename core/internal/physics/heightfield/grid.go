// Package heightfield owns ground that is a grid of heights: where its triangles are, and how its heights are packed
// for a file. Package bvh answers the queries on it.
package heightfield

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// A Grid is the data of a height field. Its fields are described at level.HeightField, which has the same ones.
type Grid struct {
	Columns, Rows               int
	Corner, ColumnStep, RowStep geom.Vec3d
	Heights                     []float32
	Surfaces                    []uint8
}

// Cells returns how many cells there are.
func (g *Grid) Cells() int { return (g.Columns - 1) * (g.Rows - 1) }

// A Line is what a column or a row adds to the X and the Z of each of its samples. A sample is at the float32 sum of
// its two lines, which vector code can work out for many at once.
type Line struct{ X, Z float32 }

// Column returns the line of a column.
func (g *Grid) Column(column int) Line {
	from, first := g.splitCorner(g.ColumnStep, g.RowStep)
	return lineAt(from, g.ColumnStep, first+float64(column))
}

// Row returns the line of a row.
func (g *Grid) Row(row int) Line {
	from, first := g.splitCorner(g.RowStep, g.ColumnStep)
	return lineAt(from, g.RowStep, first+float64(row))
}

func lineAt(from, step geom.Vec3d, steps float64) Line {
	return Line{float32(from.X + float64(step.X*steps)), float32(from.Z + float64(step.Z*steps))}
}

// splitCorner returns the part of the corner that belongs to the lines that are step apart, as a point plus a number of
// steps. The other lines have the rest. Grids that continue one another split their corners alike, and so round a shared
// sample to the same bits.
func (g *Grid) splitCorner(step, other geom.Vec3d) (from geom.Vec3d, steps float64) {
	const (
		// The steps are rounded to this many parts, so that the corner's own rounding does not reach them.
		stepParts = 1 << 24
		// Under a stronger shear the two parts would be far longer than the corner, and lose its precision.
		leastSine = 0.5
	)
	area := float64(step.X*other.Z) - float64(step.Z*other.X)
	switch {
	case step.Z == 0 && other.X == 0:
		return geom.Vec3d{X: g.Corner.X}, 0
	case step.X == 0 && other.Z == 0:
		return geom.Vec3d{Z: g.Corner.Z}, 0
	case math.Abs(area) < float64(leastSine*float64(step.Length()*other.Length())):
		return g.Corner.Scale(0.5), 0
	}
	steps = (float64(g.Corner.X*other.Z) - float64(g.Corner.Z*other.X)) / area
	return geom.Vec3d{}, float64(math.Floor(float64(steps*stepParts)+0.5) / stepParts)
}

// Vertex returns a sample as a point. In a hole its Y is NaN.
func (g *Grid) Vertex(column, row int) geom.Vec3 {
	return g.point(column, row, g.Heights[row*g.Columns+column])
}

func (g *Grid) point(column, row int, y float32) geom.Vec3 {
	c, r := g.Column(column), g.Row(row)
	return geom.V(c.X+r.X, y, c.Z+r.Z)
}

// Triangle returns half 0 or 1 of a cell, and false if that half is a hole.
func (g *Grid) Triangle(column, row, half int) (geom.Triangle, bool) {
	t := geom.Triangle{A: g.Vertex(column+half, row+half), B: g.Vertex(column+half, row+1-half), C: g.Vertex(column+1-half, row+half)}
	return t, !IsHole(t.A.Y + t.B.Y + t.C.Y)
}

// CellAreaM2 returns a cell's area seen from above. It is negative if the grid is mirrored, and its triangles run
// clockwise.
func (g *Grid) CellAreaM2() float64 {
	return float64(g.ColumnStep.X*g.RowStep.Z) - float64(g.ColumnStep.Z*g.RowStep.X)
}

// CellWidthM returns the least distance between two opposite sides of a cell.
func (g *Grid) CellWidthM() float64 {
	return math.Abs(g.CellAreaM2()) / max(g.ColumnStep.Length(), g.RowStep.Length())
}

// Transposed returns the same ground with its columns as rows, which undoes a mirror.
func (g *Grid) Transposed() Grid {
	t := Grid{g.Rows, g.Columns, g.Corner, g.RowStep, g.ColumnStep, transposed(g.Heights, g.Columns), g.Surfaces}
	if len(g.Surfaces) > 1 {
		t.Surfaces = transposed(g.Surfaces, g.Columns-1)
	}
	return t
}

func transposed[T any](items []T, columns int) []T {
	result, rows := make([]T, len(items)), len(items)/columns
	for i, item := range items {
		result[i%columns*rows+i/columns] = item
	}
	return result
}

// SurfaceIndex returns the surface of a cell.
func (g *Grid) SurfaceIndex(column, row int) int {
	return int(g.Surfaces[min(row*(g.Columns-1)+column, len(g.Surfaces)-1)])
}

// IsHole reports whether a height is NaN.
func IsHole(y float32) bool { return math.Float32bits(y)<<1 > 0xff000000 }

// Bounds returns the box that holds the grid's outline and every height. It is empty if all are holes.
func (g *Grid) Bounds() geom.Box {
	box := geom.EmptyBox()
	low, high := box.Min.Y, box.Max.Y
	for _, y := range g.Heights {
		if y < low {
			low = y
		}
		if y > high {
			high = y
		}
	}
	if low > high {
		return box
	}
	right, far := g.Columns-1, g.Rows-1
	return box.With(g.point(0, 0, low)).With(g.point(right, 0, high)).With(g.point(0, far, low)).With(g.point(right, far, low))
}
