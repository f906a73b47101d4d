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

// encodePatches leaves the list out if it is empty.
func encodePatches(b *flatbuffers.Builder, patches []uint32) flatbuffers.UOffsetT {
	if len(patches) == 0 {
		return 0
	}
	schema.MapStartPatchesVector(b, len(patches))
	for i, number := range slices.Backward(patches) {
		if i > 0 {
			number -= patches[i-1]
		}
		b.PlaceUint32(number)
	}
	return b.EndVector(len(patches))
}

func decodePatches(m *schema.Map) []uint32 {
	patches := make([]uint32, m.PatchesLength())
	var number uint32
	for i := range patches {
		number += uint32(m.Patches(i))
		patches[i] = number
	}
	return patches
}

// decodeHeightFields must run under schema.Guard. It checks every size before it unpacks any heights.
func decodeHeightFields(m *schema.Map, fileBytes int) ([]heightfield.Grid, error) {
	fields := decodeEach(m.HeightFieldsLength(), m.HeightFields, func(f *schema.MapHeightField) HeightField {
		fileBytes -= len(f.HeightsBytes()) + len(f.CellSurfacesBytes())
		return HeightField{
			Columns: int(f.Columns()), Rows: int(f.Rows()), Corner: decodeVec3d(f.Corner(nil)),
			ColumnStep: decodeVec3d(f.ColumnStep(nil)), RowStep: decodeVec3d(f.RowStep(nil)), Surfaces: f.CellSurfacesBytes(),
		}
	})
	for i := range fields {
		f := &fields[i]
		if err := checkGridSize(f.Columns, f.Rows); err != nil {
			return nil, fmt.Errorf("height field %d: %w", i, err)
		}
		// Fields that shared their bytes would take memory out of all proportion to the file.
		if fileBytes < 0 || len(f.Surfaces) == 0 || f.grid().CellAreaM2() < 0 {
			return nil, schema.ErrMalformed
		}
	}
	if err := checkGridSizes(fields); err != nil {
		return nil, err
	}
	grids := make([]heightfield.Grid, len(fields))
	var stored schema.MapHeightField
	for i := range fields {
		f := &fields[i]
		m.HeightFields(&stored, i)
		heights, err := heightfield.Unpack(stored.HeightsBytes(), f.Columns, f.Rows)
		if err != nil {
			return nil, fmt.Errorf("height field %d: %w", i, err)
		}
		f.Heights, f.Surfaces = heights, slices.Clone(f.Surfaces)
		grids[i] = *f.grid()
	}
	return grids, checkHeightFields(fields, m.SurfacesLength())
}
