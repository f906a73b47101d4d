package level

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/heightfield"
)

// Limits of a map's height fields.
const (
	MaxHeightFields = 1024
	// MaxHeightFieldSide limits the columns and the rows of one, and MaxHeightSamples the samples of all together.
	MaxHeightFieldSide = 16_385
	MaxHeightSamples   = 70_000_000
	// MinCellM is the least width of a cell.
	MinCellM = 0.01
	// maxPatches bounds the memory of narrow fields, which leave most of each patch of the BVH empty.
	maxPatches = 2_400_000
)

// A HeightField is ground that is a grid of heights, with two triangles in each cell. It collides as those triangles
// would, and takes about a quarter of their memory.
type HeightField struct {
	// Columns and Rows count its samples, which are one more than its cells each way.
	Columns, Rows int
	// The sample in column c of row r is over Corner + c × ColumnStep + r × RowStep. Their Y is zero. Bake
	// swaps the columns and the rows of a mirrored field.
	Corner, ColumnStep, RowStep geom.Vec3d
	// Heights has the Y of each sample, row by row. NaN is a hole: it removes each triangle that has that corner. Bake
	// rounds them to a quarter of a millimetre.
	Heights []float32
	// Surfaces has an index into the map's surfaces for each cell, row by row, or a single one for all. Bake takes an
	// empty list as the first surface.
	Surfaces []uint8
}

func (f *HeightField) grid() *heightfield.Grid { return (*heightfield.Grid)(f) }

// Vertex returns a sample as a point. In a hole its Y is NaN.
func (f *HeightField) Vertex(column, row int) geom.Vec3 { return f.grid().Vertex(column, row) }

// Triangle returns half 0 or 1 of a cell, and false if that half is a hole. The diagonal runs from (column+1, row) to
// (column, row+1), as in Godot's HeightMapShape3D. In a baked level it runs counter-clockwise seen from above.
func (f *HeightField) Triangle(column, row, half int) (geom.Triangle, bool) {
	return f.grid().Triangle(column, row, half)
}

// SurfaceIndex returns which of the map's surfaces a cell is made of.
func (f *HeightField) SurfaceIndex(column, row int) int { return f.grid().SurfaceIndex(column, row) }

// CellWidthM returns the least distance between two opposite sides of a cell.
func (f *HeightField) CellWidthM() float64 { return f.grid().CellWidthM() }

// Bounds returns the box that holds its outline and every height. It reads them all.
func (f *HeightField) Bounds() geom.Box { return f.grid().Bounds() }

// HasGround reports whether any of its triangles is no hole.
func (f *HeightField) HasGround() bool {
	for row := range f.Rows - 1 {
		near, far := f.Heights[row*f.Columns:], f.Heights[(row+1)*f.Columns:]
		for column := range f.Columns - 1 {
			onDiagonal := heightfield.IsHole(near[column+1]) || heightfield.IsHole(far[column])
			if !onDiagonal && (!heightfield.IsHole(near[column]) || !heightfield.IsHole(far[column+1])) {
				return true
			}
		}
	}
	return false
}

// Check names the first thing about the height field that is out of its limits.
func (f HeightField) Check() error {
	if err := checkGridSize(f.Columns, f.Rows); err != nil {
		return err
	}
	switch {
	case len(f.Heights) != f.Columns*f.Rows:
		return fmt.Errorf("it has %d heights for %d by %d samples", len(f.Heights), f.Columns, f.Rows)
	case len(f.Surfaces) > 1 && len(f.Surfaces) != f.grid().Cells():
		return fmt.Errorf("it has %d surfaces for %d cells", len(f.Surfaces), f.grid().Cells())
	case f.Corner.Y != 0 || f.ColumnStep.Y != 0 || f.RowStep.Y != 0:
		return errors.New("its corner and its steps must have a Y of zero")
	case !f.Corner.Within(MaxCoordinateM):
		return fmt.Errorf("its corner is at (%g, %g), and must be within %d m of the origin", f.Corner.X, f.Corner.Z, MaxCoordinateM)
	case !(f.CellWidthM() >= MinCellM):
		return fmt.Errorf("its cells are %.3g m wide, and must be at least %g m", f.CellWidthM(), MinCellM)
	}
	if !f.HasGround() {
		return errors.New("it has nothing but holes")
	}
	bounds := f.Bounds()
	if !bounds.Min.Within(MaxCoordinateM) || !bounds.Max.Within(MaxCoordinateM) {
		return fmt.Errorf("it reaches from (%g, %g, %g) to (%g, %g, %g), and must be within %d m of the origin on each axis",
			bounds.Min.X, bounds.Min.Y, bounds.Min.Z, bounds.Max.X, bounds.Max.Y, bounds.Max.Z, MaxCoordinateM)
	}
	return nil
}

func checkGridSize(columns, rows int) error {
	if min(columns, rows) < 2 || max(columns, rows) > MaxHeightFieldSide {
		return fmt.Errorf("it has %d by %d samples, and must have from 2 to %d each way", columns, rows, MaxHeightFieldSide)
	}
	return nil
}

// checkGridSizes returns an error if height fields of so many columns and rows are too large together.
func checkGridSizes(fields []HeightField) error {
	var samples, patches int
	for _, f := range fields {
		samples += f.Columns * f.Rows
		patches += bvh.PatchCount(f.Columns, f.Rows)
	}
	return cmp.Or(
		checkCount("samples of height", samples, MaxHeightSamples),
		checkCount("patches of 8 by 4 cells in its height fields", patches, maxPatches),
	)
}

// checkHeightFields runs before a bake and after decoding.
func checkHeightFields(fields []HeightField, surfaces int) error {
	if err := checkCount("height fields", len(fields), MaxHeightFields); err != nil {
		return err
	}
	if err := checkEach("height field", fields, func(HeightField) string { return "" }); err != nil {
		return err
	}
	for i, f := range fields {
		if len(f.Surfaces) > 0 && int(slices.Max(f.Surfaces)) >= surfaces {
			return fmt.Errorf("height field %d has surface %d, but the map has only %d", i, slices.Max(f.Surfaces), surfaces)
		}
	}
	return checkGridSizes(fields)
}

// baked returns a copy of a valid height field that holds exactly what a file would.
func (f *HeightField) baked() heightfield.Grid {
	g := *f.grid()
	g.Heights = make([]float32, len(f.Heights))
	for i, y := range f.Heights {
		g.Heights[i] = float32(math.NaN())
		if !heightfield.IsHole(y) {
			g.Heights[i] = heightfield.HeightGrid.Value(heightfield.HeightGrid.Index(y))
		}
	}
	switch {
	case len(f.Surfaces) == 0:
		g.Surfaces = []uint8{0}
	case slices.Min(f.Surfaces) == slices.Max(f.Surfaces):
		g.Surfaces = []uint8{f.Surfaces[0]}
	default:
		g.Surfaces = slices.Clone(f.Surfaces)
	}
	if g.CellAreaM2() < 0 {
		return g.Transposed()
	}
	return g
}
