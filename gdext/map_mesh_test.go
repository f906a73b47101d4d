package gdext

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func TestEveryTriangleIsDrawnOnceInASmallChunk(t *testing.T) {
	// A floor 1 km long. Each square has a red triangle wound one way and a blue one wound the other.
	source := level.Source{Name: "strip", Surfaces: []level.Surface{{Name: "red", Color: 0xff0000}, {Name: "blue", Color: 0x0000ff}}}
	for x := float32(-500); x < 500; x += 10 {
		a := geom.V(x, 0, 0)
		b := geom.V(x+10, 0, 0)
		c := geom.V(x+10, 0, 10)
		d := geom.V(x, 0, 10)
		source.Faces = append(source.Faces,
			level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}},
			level.Face{Triangle: geom.Triangle{A: a, B: d, C: c}, Surface: 1})
	}
	strip, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}

	drawn, count := map[[3]godot.Vector3]bool{}, 0
	for _, chunk := range splitMap(strip, geom.Vec3{}) {
		vertices, normals, colors := chunk.mesh()
		for i := 0; i < len(vertices); i += 3 {
			drawn[[3]godot.Vector3(vertices[i:])] = true
			count++
			if apartM := vertices[i].X - vertices[0].X; max(apartM, -apartM) > 120 {
				t.Errorf("one chunk holds both %v and %v", vertices[0], vertices[i])
			}
			// Seen from above, the red ones run clockwise.
			want := map[godot.Color]godot.Vector3{{R: 1, A: 1}: {Y: 1}, {B: 1, A: 1}: {Y: -1}}[colors[i]]
			if normals[i] != want {
				t.Errorf("a triangle coloured %v has the normal %v, want %v", colors[i], normals[i], want)
			}
		}
	}
	if count != len(source.Faces) || len(drawn) != count {
		t.Errorf("drew %d triangles, %d of them distinct; want %d", count, len(drawn), len(source.Faces))
	}
}

func TestALargeMapIsSplitInTheBackgroundIntoBoundedChunksNearestFirst(t *testing.T) {
	// Two dense patches, 500 m apart.
	source := level.Source{Name: "dense"}
	for i := range 40_000 {
		at := geom.V(float32(i%2*500)+float32(i%200)/10, 0, float32(i/200)/10)
		source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: at, B: at.Add(geom.V(0.1, 0, 0)), C: at.Add(geom.V(0, 0, 0.1))}})
	}
	dense, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	for _, viewerX := range []float32{0, 500} {
		var held func()
		job := startMapSplit(dense, geom.V(viewerX, 0, 0), func(work func()) { held = work })
		if len(job.result()) != 0 {
			t.Fatal("the caller did the work")
		}
		held()
		drawn := 0
		for _, chunk := range job.result() {
			vertices, _, _ := chunk.mesh()
			near := vertices[0].X >= viewerX && vertices[0].X < viewerX+100
			if len(vertices) > 3*8192 || near != (drawn < 20_000) {
				t.Errorf("after %d triangles comes a chunk of %d at %v", drawn, len(vertices)/3, vertices[0])
			}
			drawn += len(vertices) / 3
		}
		if drawn != len(source.Faces) {
			t.Errorf("drew %d triangles", drawn)
		}
	}
}
