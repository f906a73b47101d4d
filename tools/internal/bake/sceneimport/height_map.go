package sceneimport

import (
	"fmt"
	"iter"
	"math"

	"github.com/salient-net/salient/core/level"
)

const (
	// roundingShare is the part of an axis of a transform that may be only the rounding of a quarter turn in 32 bits.
	roundingShare = 1e-6
	// seamM is how far from the grid of an earlier height field a later one may be, and still be moved onto it. Then
	// the two share their edge exactly.
	seamM = 0.001
)

// A heightMap is Godot's HeightMapShape3D: a sample for each unit of X and Z, with its middle at zero.
type heightMap struct {
	width, depth int
	// heights has NaN for a hole. low and high bound the rest.
	heights   []float32
	low, high float64
	// surfaces lists some of the file's. cellSurfaces has an index into it for each cell, or is empty.
	surfaces     []int
	cellSurfaces []uint8
	// hasPaintedHoles is set if its addon draws holes that its own collider lacks.
	hasPaintedHoles bool
}

func (f *file) heightMap(s shape, numbers array) (*heightMap, error) {
	h := &heightMap{width: s.Width, depth: numbers.len() / s.Width, heights: make([]float32, numbers.len()), surfaces: s.Surfaces}
	for i := range h.heights {
		// Jolt's holes are the largest float, and Godot Physics' are NaN.
		h.heights[i] = float32(numbers.float(i))
		if !(h.heights[i] < math.MaxFloat32) {
			h.heights[i] = float32(math.NaN())
		}
	}
	if err := h.paint(f, s); err != nil {
		return nil, err
	}
	h.low, h.high = math.Inf(1), math.Inf(-1)
	for _, y := range h.heights {
		if !math.IsNaN(float64(y)) {
			h.low, h.high = min(h.low, float64(y)), max(h.high, float64(y))
		}
	}
	return h, nil
}

func (h *heightMap) cells() int { return (h.width - 1) * max(h.depth-1, 0) }

func (h *heightMap) point(column, row int, y float64) vec {
	return vec{X: float64(2*column-h.width+1) / 2, Y: y, Z: float64(2*row-h.depth+1) / 2}
}

// corners returns those of its bounds.
func (h *heightMap) corners() (corners [8]vec) {
	for i := range corners {
		corners[i] = h.point(i&1*(h.width-1), i>>1&1*(h.depth-1), [2]float64{h.low, h.high}[i>>2])
	}
	return corners
}

// triangles splits each cell along the diagonal that Godot's physics uses. A hole gives triangles with no area, so that
// there are always two for a cell, and they count as work.
func (h *heightMap) triangles() iter.Seq[triangle] {
	point := func(column, row int) vec { return h.point(column, row, float64(h.heights[row*h.width+column])) }
	return func(yield func(triangle) bool) {
		for cell := range h.cells() {
			column, row := cell%(h.width-1), cell/(h.width-1)
			b, c := point(column+1, row), point(column, row+1)
			for _, t := range [2]triangle{{point(column, row), b, c}, {b, point(column+1, row+1), c}} {
				if math.IsNaN(t[0].Y + t[1].Y + t[2].Y) {
					t = triangle{}
				}
				if !yield(t) {
					return
				}
			}
		}
	}
}

// isUpright reports whether the transform keeps Y pointing up.
func (t transform) isUpright() bool { return t.y.Flat().Length() < float64(t.y.Y*roundingShare) }

// withoutRounding returns a horizontal step, with a part that is only rounding set to zero.
func withoutRounding(step vec) vec {
	least := step.Length() * roundingShare
	for _, part := range [3]*float64{&step.X, &step.Y, &step.Z} {
		if math.Abs(*part) < least {
			*part = 0
		}
	}
	return step
}

// addHeightField adds one instance of a height map as a height field. If it cannot be one, it says why, with the way
// out.
func (s *Scene) addHeightField(p *placedPart, at transform, surfaces []uint8) (whyNot string) {
	h := p.heights
	at.x, at.z = withoutRounding(at.x), withoutRounding(at.z)
	f := level.HeightField{
		Columns: h.width, Rows: h.depth, Corner: at.apply(h.point(0, 0, 0)).Flat(), ColumnStep: at.x.Flat(), RowStep: at.z.Flat(),
		Surfaces: surfaces,
	}
	isOutside := false
	for _, corner := range h.corners() {
		isOutside = isOutside || !at.apply(corner).Within(level.MaxCoordinateM)
	}
	switch {
	case h.cells() == 0 || h.low > h.high:
		return "it has no cells; give it two or more samples each way"
	case !at.isUpright():
		return "it is tilted or upside down; turn it only about Y"
	case isOutside:
		return fmt.Sprintf("not all of it is %s; make the level at most %d m across", s.reach(), 2*level.MaxCoordinateM)
	case !(f.CellWidthM() >= level.MinCellM):
		return fmt.Sprintf("its cells are under %g m wide; scale it up", level.MinCellM)
	case max(h.width, h.depth) > level.MaxHeightFieldSide:
		return fmt.Sprintf("it has over %d samples one way; split it", level.MaxHeightFieldSide)
	case len(s.HeightFields) == level.MaxHeightFields:
		return fmt.Sprintf("the scene has over %d height maps; merge them", level.MaxHeightFields)
	case s.samples+len(h.heights) > level.MaxHeightSamples:
		return fmt.Sprintf("with it the height maps have over %d samples; space them further apart", level.MaxHeightSamples)
	}
	s.samples += len(h.heights)
	f.Heights = make([]float32, len(h.heights))
	for i, y := range h.heights {
		f.Heights[i] = float32(at.apply(h.point(i%h.width, i/h.width, float64(y))).Y)
	}
	if !f.HasGround() {
		return "it has nothing but holes"
	}
	s.alignToEarlier(&f)
	s.HeightFields = append(s.HeightFields, f)
	s.fieldParts = append(s.fieldParts, p)
	return ""
}

// alignToEarlier moves a height field onto the grid of an earlier one, if rounding is all that keeps it off.
func (s *Scene) alignToEarlier(f *level.HeightField) {
	// Godot placed both in 32 bits, which are coarser far from its origin.
	const rounding = 1.0 / (1 << 22)
	withinM := seamM + min(float64(s.Origin.Length()*rounding), float64(f.CellWidthM()/4))
	for i := range s.HeightFields {
		earlier := &s.HeightFields[i]
		if earlier.ColumnStep != f.ColumnStep || earlier.RowStep != f.RowStep {
			continue
		}
		column, row := onGrid(earlier, f.Corner)
		corner := earlier.Corner.AddScaled(f.ColumnStep, math.Round(column)).AddScaled(f.RowStep, math.Round(row))
		if corner.Sub(f.Corner).Length() < withinM && corner.Within(level.MaxCoordinateM) {
			f.Corner = corner
			return
		}
	}
}

// onGrid returns the column and the row, with fractions, that a point is over.
func onGrid(f *level.HeightField, p vec) (column, row float64) {
	offset, area := p.Sub(f.Corner), f.ColumnStep.Cross(f.RowStep).Y
	return offset.Cross(f.RowStep).Y / area, f.ColumnStep.Cross(offset).Y / area
}
