package level_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/alloctest"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/schema"
)

func wantRefusal(t *testing.T, file []byte, cause string, maxBytes int) {
	t.Helper()
	var err error
	if used := int(alloctest.Bytes(func() { _, err = level.Decode(file) })); err == nil || !strings.Contains(err.Error(), cause) || used > maxBytes {
		t.Errorf("got %v after allocating %d bytes; want %q within %d", err, used, cause, maxBytes)
	}
}

func TestAListOfAnyClaimedLengthCostsNoMemory(t *testing.T) {
	whole := bake(t, contested()).Encode()
	table := schema.GetRootAsMap(whole, 0).Table()
	// Every field after the version and the name is a list, whose length comes just before its first item.
	for slot := flatbuffers.VOffsetT(8); table.Offset(slot) != 0; slot += 2 {
		for _, length := range []uint32{100_000, 9_000_000, 1<<31 - 1, 1<<32 - 1} {
			file := slices.Clone(whole)
			binary.LittleEndian.PutUint32(file[table.Vector(flatbuffers.UOffsetT(table.Offset(slot)))-4:], length)
			wantRefusal(t, resealed(file), "", 64<<10)
		}
	}
}

// forged returns a file of one triangle many times over, which no bake would write.
func forged(triangles int, tree []byte) []byte {
	b := flatbuffers.NewBuilder(0)
	schema.MapStartVerticesVector(b, 3)
	for i := range 3 {
		schema.CreateVec3(b, float32(i&1), 0, float32(i>>1))
	}
	vertices := b.EndVector(3)
	schema.MapStartCornersVector(b, 3*triangles)
	for i := 3*triangles - 1; i >= 0; i-- {
		b.PlaceUint32(uint32((3 - i%3) * min(i/3, 1)))
	}
	corners := b.EndVector(3 * triangles)
	schema.MapSurfaceStart(b)
	surfaces := b.CreateVectorOfTables([]flatbuffers.UOffsetT{schema.MapSurfaceEnd(b)})
	surfaceOf := b.CreateByteVector(make([]byte, triangles))
	shape := b.CreateByteVector(tree)
	schema.MapStart(b)
	schema.MapAddVersion(b, schema.MapVersionCurrent)
	schema.MapAddVertices(b, vertices)
	schema.MapAddCorners(b, corners)
	schema.MapAddSurfaces(b, surfaces)
	schema.MapAddTriangleSurfaces(b, surfaceOf)
	schema.MapAddTree(b, shape)
	schema.FinishMapBuffer(b, schema.MapEnd(b))
	return resealed(append(b.FinishedBytes(), 0, 0, 0, 0))
}

// fullTree has 8 to the power of depth leaves, each of so many triangles.
func fullTree(depth int, triangles byte) []byte {
	if depth == 1 {
		return slices.Repeat([]byte{triangles}, 8)
	}
	return append(slices.Repeat([]byte{255}, 8), slices.Repeat(fullTree(depth-1, triangles), 8)...)
}

func TestAForgedTreeIsRefusedInProportionToItsFile(t *testing.T) {
	if _, err := level.Decode(forged(1<<15, fullTree(4, 8))); err != nil {
		t.Fatal(err)
	}
	for cause, file := range map[string][]byte{
		"over 65536 triangles lie in": forged(1<<18, fullTree(5, 8)),
		"bytes of tree":               forged(5000, fullTree(5, 0)),
		"deeper than 64":              forged(5000, slices.Repeat([]byte{255, 0, 0, 0, 0, 0, 0, 0}, 100)),
	} {
		wantRefusal(t, file, cause, 8*len(file))
	}
}

func TestDenseTrianglesAreRefusedWithTheirPositionAndAcceptedWhenSpreadOut(t *testing.T) {
	for _, spreadM := range []float32{0.2, 2} {
		s, r := scene.Scene{Origin: v(300, 20, -70)}, geom.Random(1)
		s.Floor(3000, 1000)
		for range 70_000 {
			at := v(r.Between(0, spreadM), 0, r.Between(0, spreadM))
			s.Triangle(at, at.Add(v(0.01, 0, 0)), at.Raised(0.01))
		}
		_, err := level.Bake(level.Source{Faces: s.Faces})
		if named := err != nil && strings.Contains(err.Error(), "cubic metre, at (300."); named != (spreadM < 1) || !named && err != nil {
			t.Errorf("over %g m: %v", spreadM, err)
		}
	}
}

func TestFixturesMayNotBePiledUp(t *testing.T) {
	var row level.Fixtures
	for i := range 4096 {
		brick := level.Block{Center: v(float32(i/16)/2, float32(i%16)/4, 0), Half: v(0.25, 0.125, 0.1)}
		row.Destructibles = append(row.Destructibles, level.Destructible{Block: brick, Health: 1})
	}
	for i := range 256 {
		row.Vehicles = append(row.Vehicles, level.VehicleSpawn{Vehicle: "jeep", Ground: v(float32(2*i), 0, 1)})
	}
	if err := row.Check(); err != nil {
		t.Error(err)
	}
	// Only the far end of a plank is near the jeep.
	plank := level.Destructible{Block: level.Block{Half: v(1, 1, 50), Yaw: geom.QuarterTurn, Center: v(-50, 0, 1)}, Health: 1}
	for want, pile := range map[string]level.Fixtures{
		"9 vehicle spawns are within 2 m of (0.0, 0.0, 1.0)":             {Vehicles: slices.Repeat(row.Vehicles[:1], 9)},
		"513 movers and destructibles are within 2 m of (0.0, 0.0, 0.0)": {Destructibles: slices.Repeat(row.Destructibles[:1], 513)},
		"513 movers and destructibles are within 2 m of (0.0, 0.0, 1.0)": {Destructibles: slices.Repeat([]level.Destructible{plank}, 513), Vehicles: row.Vehicles[:1]},
	} {
		if err := pile.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
