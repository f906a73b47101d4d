package mapmesh_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/mapmesh"
)

func TestEveryTriangleIsDrawnOnceInASmallChunk(t *testing.T) {
	// A floor 1 km long. Each square has a red triangle wound one way and a blue one wound the other.
	source := level.Source{Name: "strip", Surfaces: []level.Surface{{Name: "red", Color: 0xff0000}, {Name: "blue", Color: 0x0000ff}}}
	for x := float32(-500); x < 500; x += 10 {
		a, b, c, d := geom.V(x, 0, 0), geom.V(x+10, 0, 0), geom.V(x+10, 0, 10), geom.V(x, 0, 10)
		source.Faces = append(source.Faces,
			level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}},
			level.Face{Triangle: geom.Triangle{A: a, B: d, C: c}, Surface: 1})
	}
	strip, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}

	drawn, count := map[[3]godot.Vector3]bool{}, 0
	for _, chunk := range mapmesh.Split(strip) {
		vertices, normals, colors := chunk.Mesh()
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
