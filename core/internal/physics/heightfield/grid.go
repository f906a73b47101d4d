// Package heightfield answers queries on ground that is a grid of heights, and packs those heights for a file. It knows
// nothing of capsules or of the rest of a map.
//
// A cell's two triangles are made when a query needs them, and get the same ray test as those of package bvh. So the
// answers have the same bits as for the same ground in a mesh, and no ray slips between a field and its neighbours.
package heightfield

import "github.com/salient-net/salient/core/geom"

// A Grid is the data of a height field. Its fields are described at level.HeightField, which has the same ones.
type Grid struct {
	Columns, Rows               int
	Corner, ColumnStep, RowStep geom.Vec3d
	Heights                     []float32
	Surfaces                    []uint8
}

// Cells returns how many cells there are.
func (g *Grid) Cells() int { return (g.Columns - 1) * (g.Rows - 1) }

// Vertex returns a sample as a point. In a hole its Y is NaN.
func (g *Grid) Vertex(column, row int) geom.Vec3 {
	return g.point(float64(column), float64(row), g.Heights[row*g.Columns+column])
}

func (g *Grid) point(column, row float64, y float32) geom.Vec3 {
	return geom.Vec3{
		X: float32(g.Corner.X + float64(g.ColumnStep.X*column) + float64(g.RowStep.X*row)),
		Y: y,
		Z: float32(g.Corner.Z + float64(g.ColumnStep.Z*column) + float64(g.RowStep.Z*row)),
	}
}

// cellArea returns a cell's area seen from above. It is negative if the grid is mirrored.
func (g *Grid) cellArea() float64 {
	return float64(g.ColumnStep.X*g.RowStep.Z) - float64(g.ColumnStep.Z*g.RowStep.X)
}

// CellWidthM returns the least distance between two opposite sides of a cell.
func (g *Grid) CellWidthM() float64 {
	return max(g.cellArea(), -g.cellArea()) / max(g.ColumnStep.Length(), g.RowStep.Length())
}

// A quad is the corners of a cell, counter-clockwise seen from above. Its diagonal joins corners 1 and 3.
type quad [4]geom.Vec3

func (g *Grid) quad(q *quad, column, row int) {
	near := g.Heights[row*g.Columns+column:][:2]
	far := g.Heights[(row+1)*g.Columns+column:][:2]
	c, r := float64(column), float64(row)
	left := 1
	if g.cellArea() < 0 {
		left = 3
	}
	q[0] = g.point(c, r, near[0])
	q[left] = g.point(c, r+1, far[0])
	q[2] = g.point(c+1, r+1, far[1])
	q[left^2] = g.point(c+1, r, near[1])
}

// halves lists the corners of a quad's two triangles.
var halves = [2][3]uint8{{0, 1, 3}, {2, 3, 1}}

func (q *quad) triangle(half int) geom.Triangle {
	corners := &halves[half]
	return geom.Triangle{A: q[corners[0]%4], B: q[corners[1]%4], C: q[corners[2]%4]}
}

// isSolid reports whether a triangle has no hole at a corner.
func (q *quad) isSolid(half int) bool { return !IsHole(q[2*half].Y + q[1].Y + q[3].Y) }

// Triangle returns half 0 or 1 of a cell, and false if that half is a hole.
func (g *Grid) Triangle(column, row, half int) (geom.Triangle, bool) {
	var q quad
	g.quad(&q, column, row)
	return q.triangle(half), q.isSolid(half)
}

// SurfaceIndex returns the surface of a cell.
func (g *Grid) SurfaceIndex(column, row int) int {
	return int(g.Surfaces[min(row*(g.Columns-1)+column, len(g.Surfaces)-1)])
}

// IsHole reports whether a height is NaN.
func IsHole(y float32) bool { return !(y <= 0 || y > 0) }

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
	right, far := float64(g.Columns-1), float64(g.Rows-1)
	return box.With(g.point(0, 0, low)).With(g.point(right, 0, high)).With(g.point(0, far, low)).With(g.point(right, far, low))
}
