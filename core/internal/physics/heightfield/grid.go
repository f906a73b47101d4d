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
	x, z := g.cornerOfColumns()
	return Line{float32(x + float64(g.ColumnStep.X*float64(column))), float32(z + float64(g.ColumnStep.Z*float64(column)))}
}

// Row returns the line of a row.
func (g *Grid) Row(row int) Line {
	x, z := g.cornerOfColumns()
	return Line{float32(g.Corner.X - x + float64(g.RowStep.X*float64(row))), float32(g.Corner.Z - z + float64(g.RowStep.Z*float64(row)))}
}

// cornerOfColumns returns the columns' share of the corner; the rows have the rest. Each axis goes to the lines that
// move faster along it. So a grid that is square to the axes rounds each coordinate once, as its neighbours do.
func (g *Grid) cornerOfColumns() (x, z float64) {
	if math.Abs(g.ColumnStep.X) >= math.Abs(g.RowStep.X) {
		x = g.Corner.X
	}
	if math.Abs(g.ColumnStep.Z) >= math.Abs(g.RowStep.Z) {
		z = g.Corner.Z
	}
	return x, z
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
