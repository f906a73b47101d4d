package level

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/heightfield"
)

// Limits of a map's height fields.
const (
	MaxHeightFields = heightfield.MaxFields
	// MaxHeightFieldSide limits the columns and the rows of one, and MaxHeightSamples the samples of all together.
	MaxHeightFieldSide = 16_385
	MaxHeightSamples   = 70_000_000
	// MinCellM is the least width of a cell.
	MinCellM = 1.0 / 16
)

// A HeightField is ground that is a grid of heights, with two triangles in each cell. It collides as those triangles
// would, and takes about a tenth of their memory.
type HeightField struct {
	// Columns and Rows count its samples, which are one more than its cells each way.
	Columns, Rows int
	// The sample in column c of row r is over Corner + c × ColumnStep + r × RowStep. Their Y is zero.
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

// Triangle returns half 0 or 1 of a cell, counter-clockwise seen from above, and false if that half is a hole. The
// diagonal runs from (column+1, row) to (column, row+1), as in Godot's HeightMapShape3D.
func (f *HeightField) Triangle(column, row, half int) (geom.Triangle, bool) {
	return f.grid().Triangle(column, row, half)
}

// SurfaceIndex returns which of the map's surfaces a cell is made of.
func (f *HeightField) SurfaceIndex(column, row int) int { return f.grid().SurfaceIndex(column, row) }

// CellWidthM returns the least distance between two opposite sides of a cell.
func (f *HeightField) CellWidthM() float64 { return f.grid().CellWidthM() }

// Bounds returns the box that holds its outline and every height. It reads them all.
func (f *HeightField) Bounds() geom.Box { return f.grid().Bounds() }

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
	bounds := f.Bounds()
	if bounds == geom.EmptyBox() {
		return errors.New("it has nothing but holes")
	}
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

func checkHeightFields(fields []HeightField, surfaces int) error {
	if err := checkCount("height fields", len(fields), MaxHeightFields); err != nil {
		return err
	}
	samples := 0
	for _, f := range fields {
		samples += len(f.Heights)
	}
	if err := checkCount("samples of height", samples, MaxHeightSamples); err != nil {
		return err
	}
	if err := checkEach("height field", fields, func(HeightField) string { return "" }); err != nil {
		return err
	}
	for i, f := range fields {
		if len(f.Surfaces) == 0 {
			return fmt.Errorf("height field %d has no surface", i)
		}
		if surface := slices.Max(f.Surfaces); int(surface) >= surfaces {
			return fmt.Errorf("height field %d has surface %d, but the map has only %d", i, surface, surfaces)
		}
	}
	return checkFieldDensity(fields)
}

// baked returns a copy that holds exactly what a file would.
func (f *HeightField) baked() HeightField {
	c := *f
	c.Heights = make([]float32, len(f.Heights))
	for i, y := range f.Heights {
		switch {
		case heightfield.IsHole(y):
			c.Heights[i] = float32(math.NaN())
		case inRange(y, -MaxCoordinateM, MaxCoordinateM):
			c.Heights[i] = heightfield.HeightGrid.Value(heightfield.HeightGrid.Index(y))
		default: // for Check to refuse
			c.Heights[i] = y
		}
	}
	switch {
	case len(f.Surfaces) == 0:
		c.Surfaces = []uint8{0}
	case len(f.Surfaces) == f.grid().Cells() && slices.Min(f.Surfaces) == slices.Max(f.Surfaces):
		c.Surfaces = []uint8{f.Surfaces[0]}
	default:
		c.Surfaces = slices.Clone(f.Surfaces)
	}
	return c
}

// setHeightFields checks the fields and prepares them for queries. The level must have its tree and its surfaces.
func (l *Level) setHeightFields(fields []HeightField) error {
	l.bounds = l.tree.Bounds
	if len(fields) == 0 {
		return nil
	}
	if err := checkHeightFields(fields, len(l.surfaces)); err != nil {
		return err
	}
	grids := make([]heightfield.Grid, len(fields))
	for i, f := range fields {
		grids[i] = heightfield.Grid(f)
	}
	l.heightFields = fields
	l.ground = heightfield.NewSet(grids, l.tree.Triangles)
	l.bounds = l.bounds.Union(l.ground.Bounds)
	return nil
}
