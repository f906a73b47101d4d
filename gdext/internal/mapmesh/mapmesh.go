// Package mapmesh turns a level's collision triangles into something to draw. It makes no call
// into Godot.
package mapmesh

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// cellM is the width of a chunk. Smaller ones are culled more tightly but take more draw calls.
const cellM = 96

// A Chunk is the triangles whose centres lie over one square of the ground.
type Chunk struct {
	level     *level.Level
	triangles []int32
}

// Split puts each triangle of a level in one chunk. No chunk is empty.
func Split(l *level.Level) []Chunk {
	var chunks []Chunk
	indexOf := map[[2]int32]int{}
	for i := range l.TriangleCount() {
		t := l.Triangle(i)
		centre := t.A.Add(t.B).Add(t.C).Scale(1.0 / 3)
		cell := [2]int32{cellOf(centre.X), cellOf(centre.Z)}
		index, ok := indexOf[cell]
		if !ok {
			index = len(chunks)
			indexOf[cell] = index
			chunks = append(chunks, Chunk{level: l})
		}
		chunks[index].triangles = append(chunks[index].triangles, int32(i))
	}
	return chunks
}

// cellOf centres a cell on the origin, so that a small map is one chunk.
func cellOf(coordinateM float32) int32 { return int32(math.Round(float64(coordinateM) / cellM)) }

// Mesh returns three flat-shaded vertices for each triangle. A level's triangles are two-sided, so
// draw them without culling. Each normal is on the side that Godot calls the front, which is what
// lets it turn the normal round for the other side.
func (c Chunk) Mesh() (vertices, normals []godot.Vector3, colors []godot.Color) {
	count := 3 * len(c.triangles)
	vertices, normals, colors = make([]godot.Vector3, 0, count), make([]godot.Vector3, 0, count), make([]godot.Color, 0, count)
	for _, i := range c.triangles {
		t := c.level.Triangle(int(i))
		// Godot's front is the side from which the corners run clockwise.
		normal, color := godot.Vector3(t.Normal().Neg()), godot.RGB(c.level.Surface(int(i)).Color)
		for _, corner := range [3]geom.Vec3{t.A, t.B, t.C} {
			vertices, normals, colors = append(vertices, godot.Vector3(corner)), append(normals, normal), append(colors, color)
		}
	}
	return vertices, normals, colors
}
