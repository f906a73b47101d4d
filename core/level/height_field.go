package level

import "github.com/salient-net/salient/core/geom"

// A HeightField is ground that is a grid of heights, with two triangles in each cell.
type HeightField struct {
	// Columns and Rows count its samples, which are one more than its cells each way.
	Columns, Rows int
	// The sample in column c of row r is over Corner + c × ColumnStep + r × RowStep. Their Y is zero.
	Corner, ColumnStep, RowStep geom.Vec3d
	// Heights has the Y of each sample, row by row. NaN is a hole: it removes each triangle that has that corner.
	Heights []float32
	// Surfaces has an index into the map's surfaces for each cell, row by row, or a single one for all.
	Surfaces []uint8
}

// Vertex returns a sample as a point. In a hole its Y is NaN.
func (f *HeightField) Vertex(column, row int) geom.Vec3 {
	p := f.Corner.AddScaled(f.ColumnStep, float64(column)).AddScaled(f.RowStep, float64(row)).Narrow()
	p.Y = f.Heights[row*f.Columns+column]
	return p
}

// Triangle returns half 0 or 1 of a cell, counter-clockwise seen from above, and false if that half is a hole. The
// diagonal runs from (column+1, row) to (column, row+1), as in Godot's HeightMapShape3D.
func (f *HeightField) Triangle(column, row, half int) (geom.Triangle, bool) {
	t := geom.Triangle{A: f.Vertex(column+half, row+half), B: f.Vertex(column+half, row+1-half), C: f.Vertex(column+1-half, row+half)}
	if half == 1 {
		t.B, t.C = f.Vertex(column+1, row), f.Vertex(column, row+1)
	}
	if f.RowStep.Cross(f.ColumnStep).Y < 0 {
		t.B, t.C = t.C, t.B
	}
	return t, t.A.Y == t.A.Y && t.B.Y == t.B.Y && t.C.Y == t.C.Y
}

// SurfaceIndex returns which of the map's surfaces a cell is made of.
func (f *HeightField) SurfaceIndex(column, row int) int {
	return int(f.Surfaces[min(row*(f.Columns-1)+column, len(f.Surfaces)-1)])
}
