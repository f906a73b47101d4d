package gdext

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godot"
)

const (
	// cellM is the width of a chunk. Smaller ones are culled more tightly but take more draw calls.
	cellM = 96
	// maxChunkTriangles bounds the time that making one chunk's mesh takes from a frame, however dense the map.
	maxChunkTriangles = 8192
	// smallTriangles is the most triangles that are split at once, for the map's first frame. That takes well under a
	// millisecond.
	smallTriangles = 2 * maxChunkTriangles
)

// A mapChunk is collision triangles to draw, whose centres lie over one square of the ground.
type mapChunk struct {
	level     *level.Level
	cell      [2]int32
	triangles []int32
}

// A mapSplit is a call of splitMap that may still be running.
type mapSplit struct {
	chunks atomic.Pointer[[]mapChunk]
}

// startMapSplit returns at once. It splits a large level through background.
func startMapSplit(l *level.Level, viewer geom.Vec3, background func(work func())) *mapSplit {
	j := &mapSplit{}
	split := func() { j.chunks.Store(new(splitMap(l, viewer))) }
	if l.MeshTriangleCount() <= smallTriangles {
		split()
	} else {
		background(split)
	}
	return j
}

// result returns no chunks until the split is done.
func (j *mapSplit) result() []mapChunk {
	if chunks := j.chunks.Load(); chunks != nil {
		return *chunks
	}
	return nil
}

// splitMap puts each triangle of a level's mesh in one chunk, and returns those nearest to a viewer first. No chunk is
// empty.
func splitMap(l *level.Level, viewer geom.Vec3) []mapChunk {
	var chunks []mapChunk
	indexOf := map[[2]int32]int{}
	for i := range l.MeshTriangleCount() {
		t := l.Triangle(i)
		centre := t.A.Add(t.B).Add(t.C).Scale(1.0 / 3)
		cell := [2]int32{cellOf(centre.X), cellOf(centre.Z)}
		index, ok := indexOf[cell]
		if !ok || len(chunks[index].triangles) == maxChunkTriangles {
			index = len(chunks)
			indexOf[cell] = index
			chunks = append(chunks, mapChunk{level: l, cell: cell})
		}
		chunks[index].triangles = append(chunks[index].triangles, int32(i))
	}
	distanceM := func(c mapChunk) float64 {
		return math.Hypot(float64(c.cell[0]*cellM)-float64(viewer.X), float64(c.cell[1]*cellM)-float64(viewer.Z))
	}
	slices.SortStableFunc(chunks, func(a, b mapChunk) int { return cmp.Compare(distanceM(a), distanceM(b)) })
	return chunks
}

// cellOf centres a cell on the origin, so that a small map is one chunk.
func cellOf(coordinateM float32) int32 { return int32(math.Round(float64(coordinateM) / cellM)) }

// mesh returns three flat-shaded vertices for each triangle. A level's triangles are two-sided, so
// draw them without culling. Each normal is on the side that Godot calls the front, which is what
// lets it turn the normal round for the other side.
func (c mapChunk) mesh() (vertices, normals []godot.Vector3, colors []godot.Color) {
	count := 3 * len(c.triangles)
	vertices = make([]godot.Vector3, 0, count)
	normals = make([]godot.Vector3, 0, count)
	colors = make([]godot.Color, 0, count)
	for _, i := range c.triangles {
		t := c.level.Triangle(int(i))
		// Godot's front is the side from which the corners run clockwise.
		normal := godot.Vector3(t.Normal().Neg())
		color := godot.RGB(c.level.Surface(int(i)).Color)
		for _, corner := range [3]geom.Vec3{t.A, t.B, t.C} {
			vertices = append(vertices, godot.Vector3(corner))
			normals = append(normals, normal)
			colors = append(colors, color)
		}
	}
	return vertices, normals, colors
}
