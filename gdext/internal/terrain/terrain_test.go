package terrain

import (
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// hills has a sample for each metre, with waves of 600 m and of 20 m.
func hills(columns, rows int, mirror float64) level.HeightField {
	f := level.HeightField{Columns: columns, Rows: rows, ColumnStep: geom.Vec3d{X: mirror}, RowStep: geom.Vec3d{Z: 1}, Surfaces: []uint8{0}}
	wave := make([]float32, max(columns, rows))
	for i := range wave {
		wave[i] = float32(30*math.Sin(float64(i)/100) + 0.5*math.Sin(float64(i)/3))
	}
	f.Heights = make([]float32, columns*rows)
	for i := range f.Heights {
		f.Heights[i] = wave[i%columns] + wave[i/columns]
	}
	return f
}

func eachTriangle(m Mesh, visit func(geom.Triangle)) {
	for i := 0; i < len(m.Indices); i += 3 {
		visit(geom.Triangle{A: m.Vertices[m.Indices[i]], B: m.Vertices[m.Indices[i+1]], C: m.Vertices[m.Indices[i+2]]})
	}
}

func TestFourKilometresAreCoveredOnceByUnderAMillionTrianglesAndAreExactNearby(t *testing.T) {
	terrain := New([]level.HeightField{hills(4097, 4097, 1)}, []level.Surface{{}})
	viewer := terrain.fields[0].Vertex(1500, 2500).Raised(1.7)
	var areaM2 float64
	triangles := 0
	for _, tile := range terrain.Select(viewer) {
		eachTriangle(terrain.Mesh(tile, false), func(face geom.Triangle) {
			twiceM2 := face.C.Sub(face.A).Cross(face.B.Sub(face.A)).Y
			areaM2 += float64(twiceM2) / 2
			triangles++
			if face.A.Sub(viewer).Within(22) && twiceM2 != 1 {
				t.Fatalf("the triangle %v near the viewer is not one of the field's", face)
			}
		})
	}
	if areaM2 != 4096*4096 || triangles > 1e6 {
		t.Errorf("%d triangles cover %v square metres", triangles, areaM2)
	}
}

func TestTheExactTilesAreTheTrianglesThatCollide(t *testing.T) {
	for _, mirror := range []float64{1, -1} {
		field := hills(70, 41, mirror)
		field.Heights[32*70+32] = float32(math.NaN())
		want := map[geom.Vec3]bool{}
		centre := func(face geom.Triangle) geom.Vec3 {
			return face.A.Wide().Add(face.B.Wide()).Add(face.C.Wide()).Narrow()
		}
		for i := range 69 * 40 * 2 {
			if face, ok := field.Triangle(i/2%69, i/2/69, i%2); ok {
				want[centre(face)] = true
			}
		}
		terrain := New([]level.HeightField{field}, []level.Surface{{}})
		for _, tile := range terrain.SelectExact(geom.Vec3{}, 150) {
			eachTriangle(terrain.Mesh(tile, false), func(face geom.Triangle) {
				if !want[centre(face)] || face.Normal().Y >= 0 {
					t.Fatalf("%v is not a triangle of the field, or is not clockwise", face)
				}
				delete(want, centre(face))
			})
		}
		if len(want) > 0 {
			t.Errorf("%d triangles are not drawn", len(want))
		}
	}
}
