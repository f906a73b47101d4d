package level

import (
	"fmt"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/internal/physics/heightfield"
	"github.com/salient-net/salient/schema"
)

func encodeHeightField(b *flatbuffers.Builder, f HeightField) flatbuffers.UOffsetT {
	heights := b.CreateByteVector(heightfield.Pack(f.Heights, f.Columns))
	surfaces := b.CreateByteVector(f.Surfaces)
	schema.MapHeightFieldStart(b)
	schema.MapHeightFieldAddColumns(b, uint32(f.Columns))
	schema.MapHeightFieldAddRows(b, uint32(f.Rows))
	schema.MapHeightFieldAddCorner(b, encodeVec3d(b, f.Corner))
	schema.MapHeightFieldAddColumnStep(b, encodeVec3d(b, f.ColumnStep))
	schema.MapHeightFieldAddRowStep(b, encodeVec3d(b, f.RowStep))
	schema.MapHeightFieldAddHeights(b, heights)
	schema.MapHeightFieldAddCellSurfaces(b, surfaces)
	return schema.MapHeightFieldEnd(b)
}

// decodeHeightFields must run under schema.Guard.
func decodeHeightFields(m *schema.Map, fileBytes int) ([]HeightField, error) {
	var fields []HeightField
	var stored schema.MapHeightField
	samples := 0
	for i := range m.HeightFieldsLength() {
		m.HeightFields(&stored, i)
		f := HeightField{
			Columns: int(stored.Columns()), Rows: int(stored.Rows()), Corner: decodeVec3d(stored.Corner(nil)),
			ColumnStep: decodeVec3d(stored.ColumnStep(nil)), RowStep: decodeVec3d(stored.RowStep(nil)),
		}
		err := checkGridSize(f.Columns, f.Rows)
		if err != nil {
			return nil, fmt.Errorf("height field %d: %w", i, err)
		}
		samples += f.Columns * f.Rows
		if err := checkCount("samples of height", samples, MaxHeightSamples); err != nil {
			return nil, err
		}
		// Fields that shared their bytes would take memory out of all proportion to the file.
		fileBytes -= len(stored.HeightsBytes()) + len(stored.CellSurfacesBytes())
		if fileBytes < 0 {
			return nil, schema.ErrMalformed
		}
		f.Surfaces = slices.Clone(stored.CellSurfacesBytes())
		f.Heights, err = heightfield.Unpack(stored.HeightsBytes(), f.Columns, f.Rows)
		if err != nil {
			return nil, fmt.Errorf("height field %d: %w", i, err)
		}
		fields = append(fields, f)
	}
	return fields, nil
}
